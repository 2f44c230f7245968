// Copies a video's frames onto a canvas, and says which. A browser shows a <video> in its own time, so nothing
// else can be drawn on exactly one of its frames. The admin's player uses this too.

import { listen } from "../lifetime.js";
import { frameAt } from "./timing.js";

export const IS_FIREFOX = "mozPaintedFrames" in HTMLVideoElement.prototype;
// Firefox has VideoFrame, but gives each one the time 0.
const MAY_HAVE_STAMPS = "VideoFrame" in window && !IS_FIREFOX;
// The picture can follow the event that announces it, so a paused video is painted for this long.
const SETTLE_MS = 300;
const CLOCK_MEMORY_MS = 1000;
const CLOCK_SAMPLE_MS = 4;
const LONGEST_CLOCK_STEP_MS = 100;

// Until a time stamp has been other than 0, the video's clock stands in.
let hasStamps = false;

/**
 * A video's time between the steps of `currentTime`, which Firefox takes every 40 ms. A step is seen late and
 * never early, so the recent one that is furthest ahead is the truest.
 * @param {HTMLVideoElement} video @param {AbortSignal} signal
 */
function smoothClock(video, signal) {
  /** @type {{ at: number, seconds: number }[]} */
  let steps = [];
  let last = NaN;
  let timer = 0;

  function sample() {
    const [at, seconds] = [performance.now(), video.currentTime];
    if (video.paused || video.seeking) steps = [];
    else if (seconds > last)
      steps = [...steps.filter((step) => at - step.at < CLOCK_MEMORY_MS), { at, seconds }];
    last = seconds;
    clearTimeout(timer);
    if (!video.paused && !signal.aborted) timer = setTimeout(sample, CLOCK_SAMPLE_MS);
  }

  return () => {
    sample();
    const now = performance.now();
    const ahead = Math.max(last, ...steps.map(({ at, seconds }) => seconds + (now - at) / 1000));
    return Math.min(ahead, last + LONGEST_CLOCK_STEP_MS / 1000);
  };
}

/** A browser that lacks a decoder may play on, and draw nothing. @param {CanvasImageSource} picture */
function drawsSomething(picture) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "rgb(1,254,2)";
  context.fillRect(0, 0, 1, 1);
  context.drawImage(picture, 0, 0, 1, 1);
  return context.getImageData(0, 0, 1, 1).data.join() !== "1,254,2,255";
}

/** The picture together with its own time. Null while the video has none. @param {HTMLVideoElement} video */
function stampedPicture(video) {
  try {
    return new VideoFrame(video);
  } catch {
    return null;
  }
}

/**
 * Paint until the signal aborts. `onFrame` is called in the repaint that shows the video frame, and may be called
 * again for the same one while the video is paused.
 * @param {HTMLVideoElement} video @param {HTMLCanvasElement} canvas @param {number[]} starts
 * @param {(videoFrame: number) => void} onFrame @param {AbortSignal} signal
 */
export function paintFrames(video, canvas, starts, onFrame, signal) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  const clock = smoothClock(video, signal);
  let painted = -1;
  let isProven = false;
  let settledAt = 0;
  let request = 0;

  function paint() {
    request = !video.paused || performance.now() < settledAt ? requestAnimationFrame(paint) : 0;
    if (video.seeking || video.readyState < video.HAVE_CURRENT_DATA) return;
    const stamped = MAY_HAVE_STAMPS ? stampedPicture(video) : null;
    hasStamps = hasStamps || Boolean(stamped?.timestamp);
    const videoFrame = frameAt(starts, stamped && hasStamps ? stamped.timestamp / 1e6 : clock());
    const picture = stamped ?? video;
    isProven = isProven || drawsSomething(picture);
    const isDue = isProven && (video.paused || videoFrame > painted);
    if (isDue) context.drawImage(picture, 0, 0, canvas.width, canvas.height);
    stamped?.close();
    if (isDue) onFrame((painted = videoFrame));
  }

  function wake() {
    settledAt = performance.now() + SETTLE_MS;
    request = request || requestAnimationFrame(paint);
  }

  for (const type of ["loadeddata", "play", "pause", "seeked"]) listen(video, type, signal, wake);
  listen(video, "seeked", signal, () => (painted = -1));
  signal.addEventListener("abort", () => cancelAnimationFrame(request));
  wake();
}
