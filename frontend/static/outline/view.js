// Where the frame lies on the stage. One transform places the picture and the outlines, and locates the pointer.

import { find } from "../reader/page.js";

// Room to draw around a lesion at the frame's edge, in CSS pixels.
const MARGIN = 8;
const ZOOMED_MARGIN = 64;
// CSS pixels to one of the frame's.
const LARGEST_SCALE = 16;

export const stage = find("#stage");
const view = { width: 1, height: 1, scale: 1, fitted: 1, x: 0, y: 0, stageWidth: 0, stageHeight: 0 };

/** @param {number} offset @param {number} spare The stage's length less the picture's. */
function within(offset, spare) {
  if (view.scale <= view.fitted) return spare / 2;
  const ends = [ZOOMED_MARGIN, spare - ZOOMED_MARGIN];
  return Math.max(Math.min(...ends, 0), Math.min(Math.max(...ends, spare), offset));
}

function place() {
  view.x = within(view.x, view.stageWidth - view.width * view.scale);
  view.y = within(view.y, view.stageHeight - view.height * view.scale);
  const matrix = `matrix(${view.scale},0,0,${view.scale},${view.x},${view.y})`;
  find("#picture").style.transform = matrix;
  find("#marks").setAttribute("transform", matrix);
}

/** Keep the zoom and the middle of the view when the stage changes size. */
function measure() {
  const { width, height } = stage.getBoundingClientRect();
  if (width <= 2 * MARGIN || height <= 2 * MARGIN) return;
  const fitted = Math.min((width - 2 * MARGIN) / view.width, (height - 2 * MARGIN) / view.height);
  const growth = fitted / view.fitted;
  Object.assign(view, {
    scale: view.scale <= view.fitted ? fitted : view.scale * growth,
    x: width / 2 + (view.x - view.stageWidth / 2) * growth,
    y: height / 2 + (view.y - view.stageHeight / 2) * growth,
    fitted,
    stageWidth: width,
    stageHeight: height,
  });
  place();
}

new ResizeObserver(measure).observe(stage);

export function fit() {
  view.scale = view.fitted;
  measure();
}

/** Show a frame whole, or nothing. @param {Media | null} media */
export function showPicture(media) {
  find("#picture").textContent = "";
  if (!media) return;
  find("#picture").append(media.element);
  Object.assign(view, { width: media.width, height: media.height });
  fit();
}

/** @param {Point} onScreen @returns {Point} */
function onStage([x, y]) {
  const { left, top } = stage.getBoundingClientRect();
  return [x - left, y - top];
}

/** @param {number} factor @param {Point} [onScreen] The spot that stays put: by default, the middle. */
export function zoom(factor, onScreen) {
  const [x, y] = onScreen ? onStage(onScreen) : [view.stageWidth / 2, view.stageHeight / 2];
  const scale = Math.max(
    view.fitted,
    Math.min(Math.max(LARGEST_SCALE, 4 * view.fitted), view.scale * factor),
  );
  const growth = scale / view.scale;
  Object.assign(view, { scale, x: x + (view.x - x) * growth, y: y + (view.y - y) * growth });
  place();
}

/** @param {number} right @param {number} down */
export function pan(right, down) {
  view.x += right;
  view.y += down;
  place();
}

/** A spot on the screen in the frame's pixels, to a hundredth. @param {Point} onScreen @returns {Point} */
export function toFrame(onScreen) {
  const [x, y] = onStage(onScreen);
  const round = (/** @type {number} */ offset) => Math.round((100 * offset) / view.scale) / 100;
  return [round(x - view.x), round(y - view.y)];
}

/** A length in CSS pixels, in the frame's. @param {number} length */
export function toFrameLength(length) {
  return length / view.scale;
}

/** @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
