// What the editor is doing. Modules change it, and call `changed` to have it shown.

import { config } from "../reader/page.js";
import { state } from "../reader/sync/storage.js";

export const settings = /** @type {EditorConfig} */ (/** @type {unknown} */ (config));
export const stored = /** @type {StoredWork} */ (/** @type {unknown} */ (state));

/** @type {Session} */
export const session = {
  screen: "opening",
  frames: [],
  frame: null,
  picture: "loading",
  shape: "freehand",
  tool: "add",
  notice: "",
  isClosing: false,
};

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<Session>} [changes] */
export function changed(changes = {}) {
  Object.assign(session, changes);
  for (const listener of listeners) listener();
}

/** @param {Stroke[]} strokes */
export function endsCleared(strokes) {
  return strokes[strokes.length - 1]?.kind === "clear";
}

/** @param {Frame} frame */
export function stateOf({ drawing: { strokes, done } }) {
  if (done) return endsCleared(strokes) ? "none" : "outlined";
  return strokes.length ? "begun" : "empty";
}
