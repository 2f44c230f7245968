// Which video frame was on screen when. An event arrives later than it happened, and a finger lifts later still.

import { IS_FIREFOX } from "./painter.js";

const MEMORY_MS = 5000;
// From a picture's handing over until it is on screen, by benchmarks/video_frames.py. Firefox waits for a refresh.
const COMPOSITING_MS = IS_FIREFOX ? 16 : 3;

/** @type {{ videoFrame: number, at: number }[]} */
let history = [];

// A message that is posted in a repaint arrives once the browser has handed that picture over.
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => {
  const now = performance.now();
  for (const entry of history) entry.at = Math.min(entry.at, now);
  while (history[1]?.at < now - MEMORY_MS) history.shift();
};

export function forgetShown() {
  history = [];
}

/** Call it in the repaint that shows the video frame. @param {number} videoFrame */
export function noteShown(videoFrame) {
  const entry = { videoFrame, at: Infinity };
  history.push(entry);
  port2.postMessage(null);
  // A busy browser may repaint again first.
  const paintedAt = performance.now();
  requestAnimationFrame((time) => (entry.at = Math.min(entry.at, Math.max(time, paintedAt))));
}

/** Undefined before the first picture. @param {number} when An event's time stamp. */
export function frameOnScreen(when) {
  return history.filter(({ at }) => at + COMPOSITING_MS <= when).pop()?.videoFrame;
}
