// Changing the frame's drawing: strokes, the open polygon, undo and redo.

import { saveState } from "../reader/sync/storage.js";
import { applyStroke, areaOf, countCrossings, findRegions, inside, nearestPixel } from "./mask.js";
import { refusals, saveDrawing } from "./outbox.js";
import { changed, endsCleared, session, settings, stored } from "./session.js";
import { distance } from "./view.js";

const DOUBLE_MS = 400;
// Smaller pieces are the jitter of a cut along an edge, and not worth a word.
const NOTABLE_PIECE = 10;

const { limits } = settings;
/** The lesions that a frame starts with, and those after each stroke. @type {WeakMap<Frame | Stroke, Lesion[]>} */
const results = new WeakMap();
/** What was undone, while the drawing stays as that left it. @type {{ from?: Stroke[], steps: (Stroke | Point)[] }} */
let undone = { steps: [] };
let corneredAt = -Infinity;
/** The second half of a double click that closed a polygon begins no other. @type {Point} */
let closedAt = [Infinity, Infinity];

/** @param {Frame} frame @param {Stroke[]} [strokes] */
export function lesionsOf(frame, strokes = frame.drawing.strokes) {
  let lesions = results.get(frame) ?? findRegions(frame.start ?? [], 0).lesions;
  results.set(frame, lesions);
  for (const stroke of strokes) {
    lesions = results.get(stroke) ?? applyStroke(lesions, stroke, frame, limits.area).lesions;
    results.set(stroke, lesions);
  }
  return lesions;
}

/** Nothing is drawn or answered on a frame that cannot be seen, or that has two versions. */
export function editableFrame() {
  const { frame, screen, picture, isClosing } = session;
  const isFree = screen === "editor" && picture === "shown" && !isClosing;
  return frame && isFree && !refusals.get(frame.id)?.drawing ? frame : null;
}

export function corners() {
  return stored.corners ?? [];
}

/** @param {Point[]} points */
function setCorners(points) {
  stored.corners = points;
  saveState();
  changed({ notice: "" });
}

/** A frame that is done stays so while it has a lesion. "No lesion" is always an answer. @param {Frame} frame @param {Stroke[]} strokes */
function setStrokes(frame, strokes) {
  const isAnswer = endsCleared(strokes) || (frame.drawing.done && lesionsOf(frame, strokes).length > 0);
  session.notice = "";
  saveDrawing(frame, strokes, isAnswer && !settings.correction);
}

/** The name of a text about the limit that a stroke would pass, or "". @param {Frame} frame @param {Stroke} stroke */
function passedLimit(frame, stroke) {
  const strokes = [...frame.drawing.strokes, stroke];
  // The last place is kept for "no lesion".
  if (strokes.length >= limits.strokes || strokes.flatMap(({ points }) => points).length > limits.points)
    return "too_many";
  return countCrossings(stroke.points, frame) > limits.crossings ? "too_long" : "";
}

/** The name of a text about why a stroke changed nothing. @param {Frame} frame @param {Stroke} stroke @param {Lesion[]} specks */
function whyNoChange(frame, { kind, points }, specks) {
  if (kind !== "add") return "cuts_nothing";
  if (specks.length) return "too_small";
  if (inside(points, frame).length) return "adds_nothing";
  const isOnFrame = points.some(([x, y]) => x >= 0 && y >= 0 && x < frame.width && y < frame.height);
  return isOnFrame ? "too_small" : "outside";
}

/** @param {Stroke} stroke */
function addStroke(stroke) {
  const frame = editableFrame();
  if (!frame) return;
  const notice = passedLimit(frame, stroke);
  if (notice) return changed({ notice });
  const before = lesionsOf(frame);
  const { lesions, specks } = applyStroke(before, stroke, frame, limits.area);
  if (areaOf(lesions.flat()) === areaOf(before.flat()))
    return changed({ notice: whyNoChange(frame, stroke, specks) });
  results.set(stroke, lesions);
  setStrokes(frame, [...frame.drawing.strokes, stroke]);
  if (specks.some((speck) => areaOf(speck) >= NOTABLE_PIECE)) changed({ notice: "lost_piece" });
}

/** Add or cut the area within these points. @param {Point[]} points */
export function outline(points) {
  if (points.length < 3) changed({ notice: "hold" });
  else addStroke({ kind: session.tool === "cut" ? "cut" : "add", points });
}

/** @param {Point} point @param {number} reach */
export function removeAt(point, reach) {
  const pixel = session.frame && nearestPixel(lesionsOf(session.frame), point, reach);
  if (pixel) addStroke({ kind: "remove", points: [pixel] });
  else changed({ notice: "removes_nothing" });
}

/** Make an outline of the open polygon. One of under three corners is dropped. @returns {boolean} False if it was refused. */
export function closePolygon() {
  const points = corners();
  if (!points.length || !editableFrame()) return true;
  const before = session.frame?.drawing;
  setCorners([]);
  if (points.length >= 3) outline(points);
  return points.length < 3 || session.frame?.drawing !== before;
}

export function dropPolygon() {
  setCorners([]);
}

/** The first corner, or a double click, closes the polygon. @param {Point} point @param {number} reach */
export function addCorner(point, reach) {
  const points = corners();
  const isSoon = performance.now() - corneredAt < DOUBLE_MS;
  corneredAt = performance.now();
  const isDouble = isSoon && distance(point, points[points.length - 1] ?? closedAt) <= reach / 2;
  if (points.length >= 3 && (isDouble || distance(point, points[0]) <= reach)) {
    closedAt = point;
    closePolygon();
  } else if (!isDouble) {
    undone = { steps: [] };
    setCorners([...points, point]);
  }
}

export function clear() {
  const frame = editableFrame();
  if (!frame) return;
  const { strokes } = frame.drawing;
  // At a limit, the earlier strokes make way.
  const isFull = session.notice === "too_many" || strokes.length >= limits.strokes - 1;
  dropPolygon();
  if (!endsCleared(strokes)) setStrokes(frame, [...(isFull ? [] : strokes), { kind: "clear", points: [] }]);
  else if (!frame.drawing.done) setStrokes(frame, strokes);
}

export function canUndo() {
  return Boolean(corners().length || session.frame?.drawing.strokes.length);
}

export function canRedo() {
  return undone.steps.length > 0 && undone.from === session.frame?.drawing.strokes;
}

export function undo() {
  const frame = editableFrame();
  if (!frame) return;
  const [points, strokes, steps] = [
    [...corners()],
    [...frame.drawing.strokes],
    canRedo() ? undone.steps : [],
  ];
  const step = points.pop() ?? strokes.pop();
  if (!step) return;
  undone = { from: Array.isArray(step) ? frame.drawing.strokes : strokes, steps: [...steps, step] };
  if (Array.isArray(step)) setCorners(points);
  else setStrokes(frame, strokes);
}

export function redo() {
  const frame = editableFrame();
  const step = canRedo() && undone.steps.pop();
  if (!frame || !step) return;
  if (Array.isArray(step)) setCorners([...corners(), step]);
  else setStrokes(frame, (undone.from = [...frame.drawing.strokes, step]));
}
