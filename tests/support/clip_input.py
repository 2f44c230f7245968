"""Clicking on one video frame of a clip in Chromium, however busy the machine is.

The click reaches the page a moment later, stamped with a time at which that video frame was on screen.
"""

from typing import NamedTuple

import av
import numpy as np
from PIL import Image

THUMBNAIL = (64, 36)

WATCH = """([seconds, [width, height]]) => new Promise((resolve, reject) => {
    const { prototype } = CanvasRenderingContext2D;
    const { drawImage } = prototype;
    const small = new OffscreenCanvas(width, height).getContext("2d");
    small.imageSmoothingQuality = "high";
    const painted = () => new Promise((done) => setTimeout(() => done(performance.now())));
    let found, next;
    const timer = setInterval(() => {
        if (found || document.querySelector("#frame.shown")) return;
        prototype.drawImage = drawImage;
        clearInterval(timer);
        reject(new Error(`the clip stopped before ${seconds} s`));
    }, 100);
    prototype.drawImage = async function (picture, ...place) {
        drawImage.call(this, picture, ...place);
        const { canvas } = this, { timestamp } = picture;
        if (!canvas.matches(".clip > canvas") || timestamp / 1e6 < seconds - 0.001) return;
        if (found) return void (next ??= performance.now());
        // By now the page has covered a picture that it does not mean to show.
        await null;
        if (getComputedStyle(document.querySelector(".curtain")).opacity > 0) return;
        found = true;
        small.drawImage(canvas, 0, 0, width, height);
        const drawn = performance.now();
        const [handed, repaint] = await Promise.all([painted(), new Promise(requestAnimationFrame)]);
        const from = Math.min(handed, Math.max(drawn, repaint)) + 1;
        await painted();
        prototype.drawImage = drawImage;
        clearInterval(timer);
        const { x, y, width: across, height: down } = canvas.getBoundingClientRect();
        resolve([
            timestamp / 1e6,
            (performance.timeOrigin + (from + Math.max(from, next ?? performance.now())) / 2) / 1000,
            [x, y, across / canvas.width, down / canvas.height],
            [...small.getImageData(0, 0, width, height).data],
        ]);
    };
})"""


class Seen(NamedTuple):
    """`video_frame` goes by the decoder's time stamp, and `picture` is a thumbnail of what was painted."""

    video_frame: int
    when: float
    placing: list[float]
    picture: np.ndarray

    def on_screen(self, x, y):
        left, top, across, down = self.placing
        return left + x * across, top + y * down

    def video_frame_in(self, path):
        """The video frame of that file which looks most like it. No time stamp plays a part."""
        with av.open(path) as container:
            pictures = [
                one.to_image().resize(THUMBNAIL, Image.Resampling.BOX) for one in container.decode(video=0)
            ]
        differences = np.array(pictures, float) - self.picture
        return int(differences.var(axis=(1, 2)).sum(axis=1).argmin())


def watch_for(page, video_frame, fps):
    seconds, when, placing, pixels = page.evaluate(WATCH, [video_frame / fps, THUMBNAIL])
    return Seen(round(seconds * fps), when, placing, np.reshape(pixels, (*THUMBNAIL[::-1], 4))[..., :3])


def click_stamped(page, x, y, when, touch):
    session = page.context.new_cdp_session(page)
    if touch:
        for kind, fingers in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
            session.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers, "timestamp": when}
            )
    else:
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1, "timestamp": when}
            session.send("Input.dispatchMouseEvent", event)
    session.detach()
