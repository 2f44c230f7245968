// From mouse, finger, pen and keys to what the reader meant. Only input that begins while listening counts.

import { listen } from "../lifetime.js";
import { frame, locate, next, showTip, undo } from "./viewer.js";

export const LONG_PRESS_MS = 750;
const TAP_TRAVEL = 12;
const DOUBLE_MS = 500;
const DOUBLE_RADIUS = { mouse: 6, finger: 20 };

/** @type {Set<number>} */
const fingers = new Set();
let inputs = 0;

addEventListener(
  "pointerdown",
  (event) => {
    // A primary pointer starts a new gesture, so a lift that was never reported cannot linger.
    if (event.isPrimary) fingers.clear();
    fingers.add(event.pointerId);
  },
  true,
);
addEventListener("pointerup", (event) => fingers.delete(event.pointerId), true);
addEventListener("pointercancel", (event) => fingers.delete(event.pointerId), true);
for (const type of ["pointerdown", "pointermove", "keydown", "wheel"])
  addEventListener(type, () => inputs++, true);
// A held key would press every button that takes the focus.
addEventListener(
  "keydown",
  (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  },
  true,
);

/** Grows with any sign of life. */
export function inputCount() {
  return inputs;
}

/** @param {PointerEvent} a @param {PointerEvent} b */
function distance(a, b) {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

/**
 * Pointer events keep the fractions that click events drop, and a tap fires them once.
 * @param {(click: Click, when: number) => void} onClick @param {AbortSignal} signal
 */
export function listenForPoints(onClick, signal) {
  /** @type {{ press: PointerEvent, point: Point } | null} */
  let pending = null;
  /** @type {PointerEvent | null} */
  let last = null;

  /** @param {Point} point @param {PointerEvent} press */
  function accept([x, y], press) {
    const radius = press.pointerType === "mouse" ? DOUBLE_RADIUS.mouse : DOUBLE_RADIUS.finger;
    const double = last && press.timeStamp - last.timeStamp < DOUBLE_MS && distance(press, last) <= radius;
    last = press;
    showTip(false);
    if (!double) onClick({ type: "click", x, y, pointer: press.pointerType || "mouse" }, press.timeStamp);
  }

  /** A touch that leaves no mark must not pass for one. */
  function decline() {
    if (pending) showTip(true);
    pending = null;
  }

  listen(window, "pointerdown", signal, (/** @type {PointerEvent} */ press) => {
    pending = null;
    // A press that arrives after its clip has been covered lands on what lies behind.
    const isOnFrame = press.target === frame || press.target === frame.parentElement;
    const point = isOnFrame && press.button === 0 && fingers.size === 1 && locate(press);
    if (!point) return;
    // A mouse means it at once. A finger may yet scroll, hold or pinch.
    if (press.pointerType === "mouse") accept(point, press);
    else pending = { press, point };
  });
  listen(window, "pointermove", signal, (/** @type {PointerEvent} */ move) => {
    if (pending?.press.pointerId === move.pointerId && distance(move, pending.press) > TAP_TRAVEL) decline();
  });
  listen(window, "pointercancel", signal, decline);
  signal.addEventListener("abort", () => showTip(false));
  listen(window, "pointerup", signal, (/** @type {PointerEvent} */ lift) => {
    if (pending?.press.pointerId !== lift.pointerId) return;
    if (lift.timeStamp - pending.press.timeStamp < LONG_PRESS_MS) accept(pending.point, pending.press);
    else decline();
    pending = null;
  });
}

/**
 * @param {HTMLElement} button @param {(event: KeyboardEvent) => boolean} isItsKey
 * @param {() => void} onPress @param {AbortSignal} signal
 */
export function listenForButton(button, isItsKey, onPress, signal) {
  let armed = false;
  listen(button, "pointerdown", signal, () => (armed = true));
  // A click with no count comes from assistive technology, which sends no press.
  listen(button, "click", signal, (/** @type {MouseEvent} */ click) => (armed || !click.detail) && onPress());
  listen(window, "keydown", signal, (/** @type {KeyboardEvent} */ event) => {
    if (!isItsKey(event)) return;
    event.preventDefault();
    if (!event.repeat) onPress();
  });
}

/** @param {KeyboardEvent} event */
export function confirms({ key }) {
  return key === "Enter" || key === " ";
}

/** @param {() => void} onNext @param {AbortSignal} signal */
export function listenForNext(onNext, signal) {
  listenForButton(next, (event) => confirms(event) && event.target !== undo, onNext, signal);
}

/** @param {() => void} onUndo @param {AbortSignal} signal */
export function listenForUndo(onUndo, signal) {
  const isItsKey = (/** @type {KeyboardEvent} */ event) =>
    event.key === "Backspace" || (confirms(event) && event.target === undo);
  listenForButton(undo, isItsKey, onUndo, signal);
}
