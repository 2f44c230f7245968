// Input in a second look. A reader who sees a lesion again taps where its mark lies, so a tap on the picture
// adds a mark, wherever it falls. Removing begins off the picture, with the button in Undo's place.

import { listenForPoints, listenForUndo } from "../ui/input.js";
import { distanceOnScreen, drawAt, frame, undo, viewer } from "../ui/viewer.js";

const DOUBLE_PRESS_MS = 500;
// In CSS pixels. A cross is drawn smaller than its reach.
const CROSS_REACH = 30;

/**
 * The button removes a lone mark at once. Several get a cross each, until the next tap or press.
 * @param {() => Mark[]} removable @param {(action: Action, when?: number) => void} record
 * @param {AbortSignal} signal @param {number} [offerMs] How long the crosses stay at most.
 */
export function listenForEdits(removable, record, signal, offerMs) {
  const crosses = document.createElement("div");
  /** @type {Mark[]} */
  let offered = [];
  let pressedAt = -Infinity;
  let timer = 0;

  /** @param {Mark[]} marks */
  function offer(marks) {
    offered = marks;
    crosses.replaceChildren(...marks.map((mark) => drawAt(mark, "cross")));
    viewer.classList.toggle("removing", marks.length > 0);
    clearTimeout(timer);
    if (marks.length && offerMs) timer = setTimeout(() => offer([]), offerMs);
  }

  /** @param {Mark} mark @returns {Action} */
  const removal = ({ x, y, video_frame }) => ({ type: "remove", x, y, video_frame });

  listenForUndo(() => {
    const isDouble = performance.now() - pressedAt < DOUBLE_PRESS_MS;
    pressedAt = performance.now();
    if (isDouble || undo.disabled) return;
    const marks = offered.length ? [] : removable();
    if (marks.length === 1) record(removal(marks[0]));
    else offer(marks);
  }, signal);
  listenForPoints((click, when) => {
    const [nearest] = offered
      .filter((mark) => distanceOnScreen(mark, click) <= CROSS_REACH)
      .sort((a, b) => distanceOnScreen(a, click) - distanceOnScreen(b, click));
    offer([]);
    pressedAt = -Infinity;
    record(nearest ? removal(nearest) : click, when);
  }, signal);
  frame.append(crosses);
  signal.addEventListener("abort", () => (offer([]), crosses.remove()));
}
