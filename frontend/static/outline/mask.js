// The lesions that strokes leave. The server stores the same pixels by the same arithmetic, in
// scoring/rules/outlines.py. This copy shows them at once, and offline.

/** @typedef {{ lesions: Lesion[], specks: Lesion[] }} Regions */

// A loose piece of a stroke counts unless the stroke's largest piece has over this many times its pixels.
const TAIL_RATIO = 5;

/** The first row or column whose centre is at or past a position. @param {number} position @param {number} length */
function firstCentre(position, length) {
  return Math.max(0, Math.min(length, Math.ceil(position - 0.5)));
}

/** Each side of a polygon, with the rows that it crosses. @param {Point[]} points @param {number} height */
function sides(points, height) {
  return points.map(([x0, y0], index) => {
    const [x1, y1] = points[(index + 1) % points.length];
    const [first, stop] = [Math.min(y0, y1), Math.max(y0, y1)].map((y) => firstCentre(y, height));
    return { x0, y0, x1, y1, first, stop };
  });
}

/** @param {Point[]} points @param {FrameSize} size */
export function countCrossings(points, { height }) {
  return sides(points, height).reduce((sum, { first, stop }) => sum + stop - first, 0);
}

/** The pixels whose centres a polygon winds around. @param {Point[]} points @param {FrameSize} size */
export function inside(points, { width, height }) {
  /** @type {[row: number, column: number, turn: number][]} */
  const crossings = [];
  for (const { x0, y0, x1, y1, first, stop } of sides(points, height))
    for (let row = first; row < stop; row++)
      crossings.push([
        row,
        firstCentre(x0 + ((row + 0.5 - y0) * (x1 - x0)) / (y1 - y0), width),
        y1 > y0 ? 1 : -1,
      ]);
  crossings.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  /** @type {Run[]} */
  const runs = [];
  let winding = 0;
  crossings.forEach(([row, column, turn], index) => {
    winding += turn;
    if (winding && crossings[index + 1][1] > column) runs.push([row, column, crossings[index + 1][1], 1]);
  });
  return runs;
}

/** Runs by row, from the left. Those of one instance that meet become one. @param {Run[]} runs */
export function byRow(runs) {
  /** @type {Map<number, Run[]>} */
  const rows = new Map();
  for (const [row, first, stop, instance] of [...runs].sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    const own = rows.get(row) ?? [];
    const last = own[own.length - 1];
    if (last?.[2] === first && last[3] === instance) last[2] = stop;
    else own.push([row, first, stop, instance]);
    rows.set(row, own);
  }
  return rows;
}

/** The parts of a run in columns that the others leave free. @param {Run} run @param {Run[]} [others] From the left. */
export function without([row, first, stop, instance], others = []) {
  /** @type {Run[]} */
  const parts = [];
  for (const [, from, to] of others) {
    if (to <= first || from >= stop) continue;
    if (from > first) parts.push([row, first, from, instance]);
    first = to;
  }
  if (first < stop) parts.push([row, first, stop, instance]);
  return parts;
}

/** @param {Run[]} runs */
export function areaOf(runs) {
  return runs.reduce((sum, [, first, stop]) => sum + stop - first, 0);
}

/** The 8-connected regions of each instance. @param {Run[]} runs @param {number} leastArea @returns {Regions} */
export function findRegions(runs, leastArea) {
  const rows = byRow(runs);
  /** @type {Map<Run, Run>} */
  const parents = new Map();
  /** @param {Run} run */
  function root(run) {
    let top = run;
    while (parents.has(top)) top = parents.get(top) ?? top;
    if (top !== run) parents.set(run, top);
    return top;
  }
  const all = [...rows.values()].flat();
  for (const run of all)
    for (const above of rows.get(run[0] - 1) ?? [])
      if (above[3] === run[3] && above[1] <= run[2] && run[1] <= above[2] && root(above) !== root(run))
        parents.set(root(run), root(above));
  /** @type {Map<Run, Lesion>} */
  const regions = new Map(all.map((run) => [root(run), []]));
  for (const run of all) regions.get(root(run))?.push(run);
  const found = [...regions.values()];
  return {
    lesions: found.filter((region) => areaOf(region) >= leastArea),
    specks: found.filter((region) => areaOf(region) < leastArea),
  };
}

/** A stroke's inside, less the loose slivers between its two ends. @param {Point[]} points @param {FrameSize} size */
function enclosed(points, size) {
  const pieces = findRegions(inside(points, size), 0).lesions;
  const largest = pieces.reduce((most, piece) => Math.max(most, areaOf(piece)), 0);
  return pieces.filter((piece) => areaOf(piece) * TAIL_RATIO >= largest).flat();
}

/** New pixels join the instance that the area overlaps most. @param {Run[]} marked @param {Run[]} area @returns {Run[]} */
function added(marked, area) {
  const [rows, areaRows] = [byRow(marked), byRow(area)];
  const overlaps = [0, 0];
  for (const run of marked) {
    while (overlaps.length <= run[3]) overlaps.push(0);
    overlaps[run[3]] += areaOf([run]) - areaOf(without(run, areaRows.get(run[0])));
  }
  const instance = overlaps.indexOf(Math.max(...overlaps), 1);
  return marked.concat(
    area.flatMap(([row, first, stop]) => without([row, first, stop, instance], rows.get(row))),
  );
}

/** @param {Lesion[]} lesions @param {Stroke} stroke @param {FrameSize} size @param {number} leastArea @returns {Regions} */
export function applyStroke(lesions, { kind, points }, size, leastArea) {
  if (kind === "clear") return { lesions: [], specks: [] };
  if (kind === "remove") {
    const [x, y] = points[0].map(Math.floor);
    const holds = (/** @type {Run} */ [row, first, stop]) => row === y && first <= x && x < stop;
    return { lesions: lesions.filter((lesion) => !lesion.some(holds)), specks: [] };
  }
  const area = enclosed(points, size);
  if (kind === "add") return findRegions(added(lesions.flat(), area), leastArea);
  const rows = byRow(area);
  const left = lesions.flat().flatMap((run) => without(run, rows.get(run[0])));
  return findRegions(left, leastArea);
}

/** The centre of the nearest marked pixel, if any is within reach. @param {Lesion[]} lesions @param {Point} point @param {number} reach */
export function nearestPixel(lesions, [x, y], reach) {
  /** @type {Point | null} */
  let nearest = null;
  for (const [row, first, stop] of lesions.flat()) {
    const column = Math.max(first, Math.min(stop - 1, Math.floor(x)));
    const distance = Math.hypot(column - Math.floor(x), row - Math.floor(y));
    if (distance <= reach) [nearest, reach] = [[column + 0.5, row + 0.5], distance];
  }
  return nearest;
}
