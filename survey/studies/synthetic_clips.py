"""Synthetic clips, for the demo and for practice: a camera that moves over a synthetic frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import Tracks
from scoring.rules.lesions import MIN_LESION_AREA, find_lesions
from scoring.rules.points import Point, on_frame
from survey.studies.synthetic import Drawing, draw_frame

SIZE, SCENE, FPS = (512, 384), (1152, 960), 25
# How far the camera's centre may stray from the scene's, and still see little of its dark corners.
REACH = np.array([250, 210])
WOBBLE_PX = 9


@dataclass(frozen=True)
class DrawnClip:
    """`lesion` is its centre in the scene. `corners` has the scene's pixel at each video frame's top left."""

    scene: Drawing
    lesion: Point | None
    corners: NDArray[np.intp]

    @property
    def timing(self) -> Timing:
        return Timing(len(self.corners), len(self.corners) / FPS)

    def pictures(self) -> Iterator[Image.Image]:
        label = Image.new("L", (120, 24))
        ImageDraw.Draw(label).text((0, 0), "Synthetic clip", 255, ImageFont.load_default(15))
        for left, top in self.corners.tolist():
            picture = self.scene.image.crop((left, top, left + SIZE[0], top + SIZE[1]))
            picture.paste("white", (10, SIZE[1] - label.height), label)
            yield picture

    @cached_property
    def tracks(self) -> Tracks:
        whole = Tracks.of_labels(SCENE, 1, [(0, find_lesions(self.scene.marked).runs)])
        moved = (whole.rectangles - np.tile(self.corners, 2)[:, None]).clip(0, SIZE * 2)
        areas = (moved[..., 2:] - moved[..., :2]).prod(2)
        video_frame, run = np.nonzero(areas * (areas.sum(1, keepdims=True) >= MIN_LESION_AREA))
        rectangles = moved[video_frame, run].astype(np.int16)
        return Tracks(SIZE, len(self.corners), video_frame.astype(np.int32), whole.lesion[run], rectangles)

    def write(self, target: Path) -> None:
        """Encode it as a user's clip would be. Every process writes the same bytes."""
        # Here, since a study of frames never needs them.
        from av import VideoFrame

        from scoring.video.encoding import CLIP, encoder
        from scoring.video.filters import to_yuv

        settings = CLIP | {"preset": "superfast", "x264-params": "threads=1:cpu-independent=1"}
        with encoder(target, FPS, Fraction(1), lambda: self.timing, settings) as encode:
            for frame in to_yuv(map(VideoFrame.from_image, self.pictures()), SIZE, scaling="bilinear"):
                encode(frame)

    def seen(self, place: Point) -> list[Point]:
        """Where a place of the scene is, in each video frame that shows it."""
        moved = [(x, y, at) for at, (x, y) in enumerate(np.subtract(place, self.corners).tolist())]
        return [point for point in moved if on_frame(point, *SIZE)]


def draw_clip(seed: int, has_lesion: bool, seconds: float) -> DrawnClip:
    """The camera starts away from the polyp, or from a decoy, and swings round to it."""
    scene, rng = draw_frame(seed, int(has_lesion), SCENE), np.random.default_rng(seed)
    lesion = tuple(np.argwhere(scene.marked).mean(0)[::-1].tolist()) if has_lesion else None
    centre = np.divide(SCENE, 2)
    end = ((lesion or scene.decoys[0]) - centre).clip(-REACH, REACH)
    start = -np.sign(end) * REACH
    share = np.linspace(0, 1, round(seconds * FPS))[:, None]
    eased = (1 - np.cos(np.pi * share ** rng.uniform(0.8, 1.3))) / 2
    wobble = WOBBLE_PX * np.sin(2 * np.pi * (rng.uniform(0.3, 0.6, 2) * share * seconds + rng.random(2)))
    path = centre + start + eased * (end - start) + wobble
    return DrawnClip(scene, lesion, (path - np.divide(SIZE, 2)).round().astype(np.intp))
