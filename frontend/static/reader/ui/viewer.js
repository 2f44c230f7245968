// The dark screen that shows every stimulus: practice, calibration and study alike.

import { config, find } from "../page.js";
import { pressed, showViewer } from "./screens.js";

// The bar's height below the frame and its width beside it, as in viewer.css.
const BAR_BELOW = 64;
const BAR_BESIDE = 104;
const TIP_MS = 2000;

export const viewer = find("#viewer");
const area = find("#area");
const cover = find("#cover");
export const frame = find("#frame");
export const undo = /** @type {HTMLButtonElement} */ (find("#undo"));
export const next = find("#next");

/** @type {Media} */
let media = { element: new Image(), width: 0, height: 0, release() {} };
/** @type {Map<number, HTMLDivElement>} */
let markers = new Map();
let message = "";
let tipTimer = 0;

/** Put the bar where it costs the frames least, and fit the frame to whole device pixels. */
function fit() {
  const { clientWidth: width, clientHeight: height } = viewer;
  const beside = Math.min(width - BAR_BESIDE, height * config.aspect);
  viewer.classList.toggle("beside", beside > Math.min(width, (height - BAR_BELOW) * config.aspect));
  if (!media.width) return;
  const room = area.getBoundingClientRect();
  const shape = media.shape ?? media;
  const scale = Math.min(room.width / shape.width, room.height / shape.height);
  const grid = Number.isInteger(devicePixelRatio) ? 1 : devicePixelRatio;
  const snap = (/** @type {number} */ length) => `${Math.round(length * grid) / grid}px`;
  Object.assign(frame.style, {
    width: snap(shape.width * scale),
    height: snap(shape.height * scale),
    left: snap((room.width - shape.width * scale) / 2),
    top: snap((room.height - shape.height * scale) / 2),
  });
}

new ResizeObserver(fit).observe(viewer);
viewer.addEventListener("contextmenu", (event) => event.preventDefault());
// A clicked button would keep the focus, and take the space bar from Next.
find("#bar").addEventListener("mousedown", (event) => event.preventDefault());

/** @param {string} count @param {boolean} timed Calibration has no clock and no buttons. */
export function open(count, timed) {
  showViewer();
  find("#count").textContent = count;
  for (const control of [find("#timer"), undo, next]) control.hidden = !timed;
  undo.disabled = true;
  showHint("");
  fit();
}

/** Put a stimulus in place, still unseen. @param {Media} decoded */
export function place(decoded) {
  media.release();
  media = decoded;
  markers.clear();
  frame.replaceChildren(media.element);
  fit();
}

/** @param {boolean} shown */
export function reveal(shown) {
  for (const one of [frame, viewer]) one.classList.toggle("shown", shown);
}

export function isShown() {
  return frame.classList.contains("shown");
}

/** @returns {Point} The frame's size on screen, in CSS pixels. */
export function shownSize() {
  const { width, height } = frame.getBoundingClientRect();
  return [width, height];
}

/** @param {PointerEvent} event @returns {Point | null} Frame coordinates, or null off the frame. */
export function locate(event) {
  const box = frame.getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * media.width;
  const y = ((event.clientY - box.top) / box.height) * media.height;
  return x >= 0 && y >= 0 && x < media.width && y < media.height ? [x, y] : null;
}

/** In CSS pixels. @param {Place} a @param {Place} b */
export function distanceOnScreen(a, b) {
  const [width, height] = shownSize();
  return Math.hypot(((a.x - b.x) * width) / media.width, ((a.y - b.y) * height) / media.height);
}

/** An element to put on the frame. @param {Place} place @param {string} className */
export function drawAt({ x, y }, className, element = document.createElement("div")) {
  element.className = className;
  element.style.left = `${(100 * x) / media.width}%`;
  element.style.top = `${(100 * y) / media.height}%`;
  return element;
}

/** A mark keeps its element for as long as it stays. @param {Mark[]} marks */
export function showMarks(marks) {
  const before = markers;
  markers = new Map();
  for (const mark of marks) {
    const marker = before.get(mark.id) ?? frame.appendChild(document.createElement("div"));
    before.delete(mark.id);
    markers.set(mark.id, drawAt(mark, "mark", marker));
  }
  for (const removed of before.values()) removed.remove();
}

/** Until the next `open`. */
export function hideTimer() {
  find("#timer").hidden = true;
}

/** @param {number} spentMs @param {number} limitMs */
export function countDown(spentMs, limitMs) {
  const seconds = limitMs === Infinity ? "" : String(Math.max(0, Math.ceil((limitMs - spentMs) / 1000)));
  if (find("#seconds").textContent !== seconds) find("#seconds").textContent = seconds;
  // In steps of a hundredth, so that a slow phone does not repaint on every tick.
  find("#ring").style.strokeDashoffset = (spentMs / limitMs).toFixed(2);
}

/** @param {string} text @param {boolean} [urgent] */
export function showHint(text, urgent = false) {
  find("#hint").textContent = text;
  find("#hint").classList.toggle("urgent", urgent);
}

/** Say for a moment how to mark. @param {boolean} shown */
export function showTip(shown) {
  find("#tip").hidden = !shown;
  clearTimeout(tipTimer);
  if (shown) tipTimer = setTimeout(() => showTip(false), TIP_MS);
}

/** A message in the frame's place. An empty one clears it. @param {string} text */
export function showMessage(text) {
  cover.hidden = !text;
  viewer.classList.toggle("covered", !!text);
  find("button", cover).hidden = true;
  // Writing it again would undo the browser's translation.
  if (text !== message) find("p", cover).textContent = message = text;
}

/** A message that waits for the reader. @param {string} text */
export async function confirm(text) {
  showMessage(text);
  find("button", cover).hidden = false;
  find("button", cover).focus();
  await pressed(cover);
  showMessage("");
}
