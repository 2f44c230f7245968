// From a clip's time to its video frames, and back. The admin's player uses it too.

// A container rounds its time stamps, and a draft its time.
export const ROUNDING_SECONDS = 0.001;

/**
 * When each video frame begins, in seconds, and then when the last one ends.
 * @param {{ length: number, seconds: number, frameTimes?: number[] | null }} timing
 */
export function frameStarts({ length, seconds, frameTimes }) {
  return [...(frameTimes ?? Array.from({ length }, (_, index) => (index * seconds) / length)), seconds];
}

/** The last video frame that has begun by then. @param {number[]} starts @param {number} seconds */
export function frameAt(starts, seconds) {
  let [low, high] = [0, starts.length - 2];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle] <= seconds + ROUNDING_SECONDS) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Browsers disagree on which video frame a seek to its very start shows. @param {number[]} starts @param {number} videoFrame */
export function middleOf(starts, videoFrame) {
  return (starts[videoFrame] + starts[videoFrame + 1]) / 2;
}
