// A second look at a clip. Each mark of the first returns at its moment, and can be removed while it shows.

import { clipStarts, currentFrame, onFrame } from "../../clips/player.js";
import { clipPoints, recentMarks } from "../../clips/points.js";
import { liveMarks } from "../../responses/points.js";
import { drawAt, frame, showMarks, undo, viewer } from "../../ui/viewer.js";
import { listenForEdits } from "../removing.js";

// A kept mark comes a little before its moment, and stays long enough to be judged and reached.
const LEAD_SECONDS = 0.5;
const STAY_SECONDS = 2.5;
// A press for a mark that has just gone still counts.
const GRACE_SECONDS = 0.5;
// The picture moves on, so crosses that stayed would come to lie on something else.
const CROSSES_MS = 3000;

/** A mark near the clip's end comes earlier, so that it stays as long. @param {Mark} mark @param {number} videoFrame */
function isShown({ video_frame = 0 }, videoFrame, grace = 0) {
  const starts = clipStarts();
  const latest = starts[starts.length - 1] - STAY_SECONDS;
  const age = starts[videoFrame] - Math.max(0, Math.min(starts[video_frame] - LEAD_SECONDS, latest));
  return age >= 0 && age < STAY_SECONDS + grace;
}

/** @param {{ max: number }} parameters @returns {Responder} */
export function keptPoints({ max }) {
  const layer = Object.assign(document.createElement("div"), { className: "kept" });
  /** @type {Mark[]} */
  let kept = [];
  /** @type {Mark[]} */
  let added = [];
  let drawn = "";

  const removable = () => kept.filter((mark) => isShown(mark, currentFrame(), GRACE_SECONDS));

  function show() {
    showMarks(recentMarks(added));
    const due = kept.filter((mark) => isShown(mark, currentFrame()));
    const ids = due.map(({ id }) => id).join();
    if (ids !== drawn) layer.replaceChildren(...due.map((mark) => drawAt(mark, "mark")));
    drawn = ids;
    undo.disabled = !removable().length && !viewer.classList.contains("removing");
  }

  return {
    answer: clipPoints({ max }).answer,
    listen(record, signal) {
      listenForEdits(removable, record, signal, CROSSES_MS);
      onFrame(show, signal);
    },
    draw(events) {
      const marks = liveMarks(events, max);
      kept = marks.filter(({ id }) => events[id].type === "kept");
      added = marks.slice(kept.length);
      viewer.classList.toggle("full", max > 0 && marks.length === max);
      frame.append(layer);
      show();
    },
  };
}
