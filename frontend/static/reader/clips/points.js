// Points on a clip. Each shows for a moment, since what it marks moves on. There is no Undo: reaching for it
// would take the reader's eyes off the clip.

import { liveMarks } from "../responses/points.js";
import { listenForPoints } from "../ui/input.js";
import { showMarks } from "../ui/viewer.js";
import { clipStarts, currentFrame, onFrame } from "./player.js";

const SHOWN_SECONDS = 1;

/** The marks that show on the current video frame, from so many seconds before their own until so many after. @param {Mark[]} marks */
export function recentMarks(marks, before = 0, after = SHOWN_SECONDS) {
  const starts = clipStarts();
  return marks.filter(({ video_frame = 0 }) => {
    const age = starts[currentFrame()] - starts[video_frame];
    return age >= -before && age < after;
  });
}

/** @param {{ max: number }} parameters @returns {Responder} */
export function clipPoints({ max }) {
  /** @type {Mark[]} */
  let marks = [];
  const show = () => showMarks(recentMarks(marks));
  return {
    listen(record, signal) {
      listenForPoints(record, signal);
      onFrame(show, signal);
    },
    draw(events) {
      marks = liveMarks(events, max);
      show();
    },
    answer: (events) => ({
      points: liveMarks(events, max).map(({ x, y, video_frame = 0 }) => [x, y, video_frame]),
    }),
  };
}
