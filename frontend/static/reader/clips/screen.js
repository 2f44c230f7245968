// Which video frame was on screen when. An event arrives later than it happened, and a finger lifts later still.

const MEMORY_MS = 5000;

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
  requestAnimationFrame(() => (entry.at = Math.min(entry.at, performance.now())));
}

/** Undefined before the first picture. @param {number} when An event's time stamp. */
export function frameOnScreen(when) {
  return history.filter(({ at }) => at <= when).pop()?.videoFrame;
}
