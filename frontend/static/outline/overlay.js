// The outlines over the frame. They follow the edges of the very pixels that are stored.

import { find } from "../reader/page.js";
import { byRow, without } from "./mask.js";

/** @type {WeakMap<Lesion, string>} */
const paths = new WeakMap();

/** A lesion's outer edge and holes, as closed loops of an SVG path. @param {Lesion} lesion */
function boundary(lesion) {
  const rows = byRow(lesion);
  /** Where the edge goes from each corner, clockwise. @type {Map<string, string[]>} */
  const onward = new Map();
  /** @param {string} from @param {string} to */
  const join = (from, to) => onward.set(from, [...(onward.get(from) ?? []), to]);
  for (const run of lesion) {
    const [row, first, stop] = run;
    join(`${first} ${row + 1}`, `${first} ${row}`);
    join(`${stop} ${row}`, `${stop} ${row + 1}`);
    for (const [, from, to] of without(run, rows.get(row - 1))) join(`${from} ${row}`, `${to} ${row}`);
    for (const [, from, to] of without(run, rows.get(row + 1)))
      join(`${to} ${row + 1}`, `${from} ${row + 1}`);
  }
  let path = "";
  for (const [start, ends] of onward) {
    if (!ends.length) continue;
    path += `M${start}`;
    for (let corner = ends.pop(); corner; corner = onward.get(corner)?.pop()) path += `L${corner}`;
    path += "Z";
  }
  return path;
}

/** @param {Lesion} lesion */
function pathOf(lesion) {
  if (!paths.has(lesion)) paths.set(lesion, boundary(lesion));
  return paths.get(lesion);
}

/** @param {string[]} ids @param {string} path */
function draw(ids, path) {
  for (const element of ids.map((id) => find(`#${id}`)))
    if (element.getAttribute("d") !== path) element.setAttribute("d", path);
}

/** @param {Lesion[]} lesions @param {Lesion[]} others Those of a version from another device. */
export function showLesions(lesions, others) {
  draw(["halo", "lesions"], lesions.map(pathOf).join(""));
  draw(["other"], others.map(pathOf).join(""));
}

/** The line that is being drawn. @param {Point[]} points */
export function showTrace(points) {
  draw(["trace-halo", "trace"], points.length ? `M${points.join("L")}` : "");
}

/** @param {Point[]} corners */
export function showCorners(corners) {
  const dots = corners.map((corner) => `M${corner}h0.001`);
  draw(["corners"], dots.join(""));
  draw(["first-corner"], dots[0] ?? "");
}
