// The responses of a task without points, and of a second look.

import { liveMarks, points } from "../responses/points.js";
import { viewer } from "../ui/viewer.js";
import { listenForEdits } from "./removing.js";

/** @returns {Responder} */
export function none() {
  return { listen() {}, draw() {}, answer: () => ({ points: [] }) };
}

/** @param {{ max: number }} parameters @returns {Responder} */
export function editablePoints({ max }) {
  const plain = points({ max });
  /** @type {Mark[]} */
  let marks = [];
  return {
    ...plain,
    listen: (record, signal) => listenForEdits(() => marks, record, signal),
    draw(events) {
      marks = liveMarks(events, max);
      viewer.classList.toggle("full", marks.length === max);
      plain.draw(events);
    },
  };
}
