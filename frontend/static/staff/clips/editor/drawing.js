// From traces and corners to the outline of one lesion, in the video frame on screen.

import { saveState } from "../../../reader/sync/storage.js";
import { applyStroke, areaOf, countCrossings } from "../../../outline/mask.js";
import { changed, stored } from "../../../outline/session.js";
import { distance, toFrameLength } from "../../../outline/view.js";
import { ClipPlayer } from "../player.js";
import { addEdit, canEdit, config, isPreviewed, preview, strokesAt } from "./draft.js";

// In CSS pixels. A trace's nearer points would only lengthen the draft.
const TRACE_STEP = 3;
const SLIP_STEPS = 4;

export const player = new ClipPlayer();
/** @type {{ lesion: number, tool: "outline" | "add" | "cut" | "move" }} */
export const chosen = { lesion: 1, tool: "outline" };
/** @type {WeakMap<Stroke[], Lesion[]>} */
const results = new WeakMap();

/** What an edit of the chosen lesion in this video frame begins with. */
export const here = () => ({ lesion: chosen.lesion, video_frame: player.videoFrame });
export const canDraw = () =>
  canEdit() && player.video.paused && player.root.dataset.videoFrame === String(player.wanted);
export const shownPath = () =>
  preview.outlines[player.videoFrame]?.find(([one]) => one === chosen.lesion)?.[1];

/** @param {Lesion[]} regions @param {Stroke} stroke */
const apply = (regions, stroke) => applyStroke(regions, stroke, player.settings, config.limits.area).lesions;

/** @param {Stroke[]} strokes */
export function regionsOf(strokes) {
  if (!results.has(strokes)) results.set(strokes, strokes.reduce(apply, []));
  return results.get(strokes) ?? [];
}

/** @param {string} loop One closed part of a path of the server's. */
function cornersOf(loop) {
  const numbers = (loop.match(/-?\d+/g) ?? []).map(Number);
  /** @type {Point[]} */
  const points = [];
  for (let [at, x, y] = [0, 0, 0]; at < numbers.length; at += 2)
    points.push([(x += numbers[at]), (y += numbers[at + 1])]);
  return points;
}

/** Strokes for the outline that is shown: the draft's own, or else ones that trace it. */
export function shownStrokes() {
  const strokes = [...strokesAt(chosen.lesion, player.videoFrame)];
  const loops = strokes.length || !isPreviewed() ? [] : (shownPath()?.match(/M[^M]+/g) ?? []);
  // A hole comes after the part that it is in, to which it adds nothing.
  for (const points of loops.map(cornersOf).filter((loop) => loop.length >= 3)) {
    const before = regionsOf([...strokes]);
    const isHole = areaOf(apply(before, { kind: "add", points }).flat()) === areaOf(before.flat());
    strokes.push({ kind: isHole ? "cut" : "add", points });
  }
  return strokes;
}

/** @param {Point[]} points */
function outline(points) {
  const isNew = chosen.tool === "outline";
  if (!isNew && !isPreviewed() && !strokesAt(chosen.lesion, player.videoFrame).length)
    return changed({ notice: "The outline here is still being worked out. Draw that again in a moment." });
  if (countCrossings(points, player.settings) > config.limits.crossings)
    return changed({ notice: "That stroke is too long. Draw the outline in parts." });
  const before = isNew ? [] : shownStrokes();
  /** @type {Stroke[]} */
  const strokes = [...before, { kind: chosen.tool === "cut" ? "cut" : "add", points }];
  const area = points.length < 3 ? 0 : areaOf(regionsOf(strokes).flat());
  if (!area)
    changed({ notice: `That leaves no lesion, which needs ${config.limits.area} pixels of the picture.` });
  else if (area === areaOf(regionsOf(before).flat()))
    changed({ notice: "That does not change the outline." });
  else addEdit({ ...here(), strokes });
}

/** @param {Point[]} points */
export function trace(points) {
  const thinned = points.slice(0, 1);
  for (const point of points)
    if (distance(point, thinned[thinned.length - 1]) >= toFrameLength(TRACE_STEP)) thinned.push(point);
  // A tap that slipped is still a corner, and a real trace takes the place of corners.
  if (corners().length && thinned.length <= SLIP_STEPS)
    return addCorner(points[0], toFrameLength(TRACE_STEP * SLIP_STEPS));
  setCorners([]);
  outline(thinned);
}

/** An open polygon waits on its own video frame, for its own lesion. */
export const corners = () => (stored.at === JSON.stringify(here()) && stored.corners) || [];

/** @param {Point[]} points */
export function setCorners(points) {
  Object.assign(stored, { at: JSON.stringify(here()), corners: points });
  saveState();
  changed({ notice: "" });
}

export function closePolygon() {
  const points = corners();
  setCorners([]);
  outline(points);
}

/** A tap on the first corner or the last closes the polygon. @param {Point} point @param {number} reach */
export function addCorner(point, reach) {
  const points = corners();
  const isOnEnd = [points[0], points[points.length - 1]].some((end) => end && distance(point, end) <= reach);
  if (!isOnEnd) setCorners([...points, point]);
  else if (points.length >= 3) closePolygon();
}
