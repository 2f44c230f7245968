// A second look at a clip. Each mark of the first returns at its moment, with a cross beside it that removes it.
// The mark itself does not: it lies just where a reader who sees the lesion again will tap.

import { clipStarts, currentFrame, onFrame } from "../../clips/player.js";
import { clipPoints, recentMarks } from "../../clips/points.js";
import { frameOnScreen } from "../../clips/screen.js";
import { liveMarks } from "../../responses/points.js";
import { listenForPoints } from "../../ui/input.js";
import { frame, showMarks, shownSize, viewer } from "../../ui/viewer.js";

// A kept mark comes a little before its moment, and stays long enough to be judged and reached.
const LEAD_SECONDS = 0.5;
const STAY_SECONDS = 2.5;
// A tap at a cross that has just gone must not become a new mark.
const GRACE_SECONDS = 0.5;
// In CSS pixels. The cross is drawn a little smaller than its reach.
const CROSS_OFFSET = 30;
const CROSS_REACH = 20;

/** A mark near the clip's end comes earlier, so that it stays as long. @param {Mark} mark @param {number} videoFrame */
function isShown({ video_frame = 0 }, videoFrame, grace = 0) {
  const starts = clipStarts();
  const latest = starts[starts.length - 1] - STAY_SECONDS;
  const age = starts[videoFrame] - Math.max(0, Math.min(starts[video_frame] - LEAD_SECONDS, latest));
  return age >= 0 && age < STAY_SECONDS + grace;
}

/** @returns {{ width: number, height: number }} */
const clipSize = () => /** @type {HTMLCanvasElement} */ (frame.querySelector(".clip > canvas"));

/** From a mark to its cross, in CSS pixels. It points inwards, so that it is never off the clip. @param {Mark} mark */
function towardsCross({ x, y }) {
  const { width, height } = clipSize();
  return [x < width / 2, y < height / 2].map((isBefore) => (isBefore ? CROSS_OFFSET : -CROSS_OFFSET));
}

/** @param {Mark} mark @param {Click} click */
function distanceToCross(mark, click) {
  const [{ width, height }, shown, [right, down]] = [clipSize(), shownSize(), towardsCross(mark)];
  return Math.hypot(
    ((click.x - mark.x) * shown[0]) / width - right,
    ((click.y - mark.y) * shown[1]) / height - down,
  );
}

/** @param {Mark} mark */
function drawKept(mark) {
  const [{ width, height }, [right, down]] = [clipSize(), towardsCross(mark)];
  const place = { left: `${(100 * mark.x) / width}%`, top: `${(100 * mark.y) / height}%` };
  const [ring, cross] = ["mark", "cross"].map((className) =>
    Object.assign(document.createElement("div"), { className }),
  );
  Object.assign(ring.style, place);
  Object.assign(cross.style, place, { transform: `translate(${right}px, ${down}px)` });
  return [ring, cross];
}

/** @param {{ max: number }} parameters @returns {Responder} */
export function keptPoints({ max }) {
  const layer = Object.assign(document.createElement("div"), { className: "kept" });
  /** @type {Mark[]} */
  let kept = [];
  /** @type {Mark[]} */
  let added = [];
  let drawn = "";

  function show() {
    showMarks(recentMarks(added));
    const due = kept.filter((mark) => isShown(mark, currentFrame()));
    const ids = due.map(({ id }) => id).join();
    if (ids !== drawn) layer.replaceChildren(...due.flatMap(drawKept));
    drawn = ids;
  }

  /** The mark whose cross it hits. @param {Click} click @param {number} when */
  function hitMark(click, when) {
    const near = kept.filter(
      (mark) =>
        isShown(mark, frameOnScreen(when) ?? -1, GRACE_SECONDS) &&
        distanceToCross(mark, click) <= CROSS_REACH,
    );
    return near.sort((a, b) => distanceToCross(a, click) - distanceToCross(b, click))[0];
  }

  return {
    answer: clipPoints({ max }).answer,
    listen(record, signal) {
      listenForPoints((click, when) => {
        const hit = hitMark(click, when);
        record(hit ? { type: "remove", x: hit.x, y: hit.y, video_frame: hit.video_frame } : click, when);
      }, signal);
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
