// Points on the stimulus. One past the limit replaces the first, and Undo takes back the last.

import { listenForPoints, listenForUndo } from "../ui/input.js";
import { showMarks, undo } from "../ui/viewer.js";

/**
 * The marks that the events leave. The server checks them by the same rule, in scoring/rules/points.py.
 * @param {TrialEvent[]} events @param {number} max 0 is no limit.
 */
export function liveMarks(events, max) {
  /** @type {Mark[]} */
  let marks = [];
  for (const [id, event] of events.entries()) {
    if (event.type === "undo") marks.pop();
    else if (event.type === "remove") {
      const removed = marks
        .filter(
          ({ x, y, video_frame }) => x === event.x && y === event.y && video_frame === event.video_frame,
        )
        .pop();
      marks = marks.filter((mark) => mark !== removed);
    } else marks = [...marks, { id, ...event }].slice(-max);
  }
  return marks;
}

/** @param {{ max: number }} parameters @returns {Responder} */
export function points({ max }) {
  return {
    listen(record, signal) {
      listenForPoints(record, signal);
      listenForUndo(() => undo.disabled || record({ type: "undo" }), signal);
    },
    draw(events) {
      const marks = liveMarks(events, max);
      showMarks(marks);
      undo.disabled = !marks.length;
    },
    answer: (events) => ({ points: liveMarks(events, max).map(({ x, y }) => [x, y]) }),
  };
}
