// Rating the marks on a clip. The question says where and when a mark was made, and shows nothing of the picture.

import { clipOf } from "../../clips/loading.js";
import { clipStarts } from "../../clips/player.js";
import { clipPoints } from "../../clips/points.js";
import { config, translate } from "../../page.js";
import { addShape } from "../svg.js";

// More marks than this are rated in as many runs, so that the questions end however often a reader taps.
const MOST_QUESTIONS = 5;
// Two marks that are the clip's width apart differ as much as two that are this far apart in time.
const WIDTH_SECONDS = 4;
// The time line's room under the marks, as a share of the clip's height.
const LINE_SHARE = 0.16;

/** @param {Point} point */
const secondsOf = (point) => clipStarts()[point[2]];

/** @param {Point[]} points */
const inOrder = (points) => [...points.keys()].sort((a, b) => points[a][2] - points[b][2] || a - b);

/** Runs of marks, cut where one is furthest from the last. @param {Trial} trial @param {Point[]} points */
function group(trial, points) {
  const order = inOrder(points);
  const gaps = order.slice(1).map((index, at) => {
    const [before, after] = [points[order[at]], points[index]];
    const apart = Math.hypot(after[0] - before[0], after[1] - before[1]) / clipOf(trial).width;
    return { cut: at + 1, size: secondsOf(after) - secondsOf(before) + WIDTH_SECONDS * apart };
  });
  const widest = gaps.sort((a, b) => b.size - a.size).slice(0, MOST_QUESTIONS - 1);
  const cuts = [0, ...widest.map(({ cut }) => cut).sort((a, b) => a - b)];
  return order.length ? cuts.map((cut, at) => order.slice(cut, cuts[at + 1])) : [];
}

/** @param {Look} look @param {number[]} run */
function name({ answer: { points } }, run) {
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  const [from, to] = [run[0], run[run.length - 1]].map((index) =>
    secondsOf(points[index]).toLocaleString(config.language, digits),
  );
  const n = inOrder(points).indexOf(run[0]) + 1;
  const values = { n, last: n + run.length - 1, total: points.length, from, to };
  return translate(run.length > 1 ? "marks_at" : "mark_at", values);
}

/** A line for the clip's length, with a tick for each mark. @param {Element} svg @param {Look} look @param {number[]} run */
function annotate(svg, { trial, media: { width, height }, answer }, run) {
  const [middle, half] = [height * (1 + LINE_SHARE / 2), (height * LINE_SHARE) / 4];
  svg.setAttribute("viewBox", `0 0 ${width} ${height * (1 + LINE_SHARE)}`);
  const ticks = (/** @type {Point[]} */ points) =>
    points
      .map((point) => `M${(width * secondsOf(point)) / trial.seconds} ${middle - half}v${2 * half}`)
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
