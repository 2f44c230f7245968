// Rating the marks on a clip. The question says where and when a mark was made, and shows nothing of the picture.

import { clipOf } from "../../clips/loading.js";
import { clipStarts } from "../../clips/player.js";
import { clipPoints } from "../../clips/points.js";
import { ROUNDING_SECONDS } from "../../clips/timing.js";
import { config, translate } from "../../page.js";
import { addShape } from "../svg.js";

// The time line's room under the marks, as a share of the clip's height.
const LINE_SHARE = 0.16;

/** @param {Point} point */
const secondsOf = (point) => clipStarts()[point[2]];

/**
 * The marks that share a rating, in the order of time. A mark joins the run whose last mark is nearest, if that is
 * close in both time and place, as scoring/rules/clips/shared_ratings.py states.
 * @param {Trial} trial @param {Point[]} points
 */
function group(trial, points) {
  const { seconds = 0, width = 0 } = trial.questions?.rating?.shared ?? {};
  /** @type {number[][]} */
  const runs = [];
  for (const index of [...points.keys()].sort((a, b) => points[a][2] - points[b][2] || a - b)) {
    const point = points[index];
    let nearest;
    let least = width * clipOf(trial).width;
    for (const run of runs) {
      const last = points[run[run.length - 1]];
      const apart = Math.hypot(point[0] - last[0], point[1] - last[1]);
      const isRecent = secondsOf(point) - secondsOf(last) + ROUNDING_SECONDS < seconds;
      if (isRecent && apart < least) [nearest, least] = [run, apart];
    }
    if (nearest) nearest.push(index);
    else runs.push([index]);
  }
  return runs;
}

/** @param {Look} look @param {number[]} run */
function name({ trial, answer: { points } }, run) {
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  const [from, to] = [run[0], run[run.length - 1]].map((index) =>
    secondsOf(points[index]).toLocaleString(config.language, digits),
  );
  const runs = group(trial, points);
  const n = runs.findIndex(([first]) => first === run[0]) + 1;
  const values = { n, total: runs.length, marks: run.length, from, to };
  return translate(run.length > 1 ? "marks_at" : "mark_at", values);
}

/** A line for the clip's length, with a tick for each mark. @param {Element} svg @param {Look} look @param {number[]} run */
function annotate(svg, { trial, media: { width, height }, answer }, run) {
  const [middle, half] = [height * (1 + LINE_SHARE / 2), (height * LINE_SHARE) / 4];
  svg.setAttribute("viewBox", `0 0 ${width} ${height * (1 + LINE_SHARE)}`);
  const ticks = (/** @type {Point[]} */ points) =>
    points
      .map((point) => `M${(width * secondsOf(point)) / Number(trial.seconds)} ${middle - half}v${2 * half}`)
      .join("");
  addShape(svg, "path", { d: `M0 ${middle}H${width}${ticks(answer.points)}`, class: "other" });
  addShape(svg, "path", { d: ticks(run.map((index) => answer.points[index])), class: "moment" });
}

export const ratedMoments = { group, name, annotate };

/** Give each mark its run's rating. Only the first has its time. @param {Trial} trial @param {Draft} draft @param {{ answers?: Answer[] }} fields */
export function spreadRatings(trial, draft, fields) {
  if (trial.questions?.rating?.of !== "point" || !fields.answers) return fields;
  const { points } = clipPoints(/** @type {any} */ (trial.response)).answer(draft.events);
  const runs = group(trial, points);
  const answers = fields.answers.flatMap((answer) => {
    const others = runs.find(([first]) => first === answer.point)?.slice(1) ?? [];
    return [answer, ...others.map((point) => ({ question: answer.question, point, value: answer.value }))];
  });
  return { ...fields, answers };
}
