// From mouse, pen and fingers to traces, taps, panning and zooming. A palm, or a second finger, leaves no mark.

import { distance, pan, stage, toFrame, toFrameLength, zoom } from "./view.js";

// In CSS pixels. Safari reports a fingertip as up to about 80 wide.
const PALM_SIZE = 90;
const TAP_TRAVEL = 3;
const REACH = { mouse: 8, finger: 18 };
// In screen pixels: nearer points add nothing to a trace.
const STEP = 0.25;
// After a sign of the pen, every touch is taken for the hand that holds it. For longer, a single one is.
const PEN_NEAR_MS = 600;
const PEN_IN_USE_MS = 30000;

/**
 * @typedef {object} Handlers Points and `reach` are in the frame's pixels.
 * @property {() => "trace" | "tap" | "pan"} mode What one pointer does.
 * @property {(points: Point[]) => void} preview The trace so far, or where the pointer is.
 * @property {(points: Point[]) => void} trace
 * @property {(point: Point, reach: number) => void} tap
 * @property {() => void} ignoredFinger
 */

/** @type {{ id: number, type: string, mode: string, first: Point, last: Point, travel: number, points: Point[] } | null} */
let press = null;
/** @type {Map<number, Point>} */
const fingers = new Map();
let penSeenAt = -Infinity;
let isSpaceHeld = false;

/** Whether a stroke is under way, during which a press on a button is the hand's. */
export function isTracing() {
  return press?.mode === "trace" && press.travel > TAP_TRAVEL && press.type !== "touch";
}

/** @param {MouseEvent} event @returns {Point} */
function spot(event) {
  return [event.clientX, event.clientY];
}

/** @param {PointerEvent} event */
function isPalm(event) {
  return event.pointerType === "touch" && Math.max(event.width, event.height) > PALM_SIZE;
}

/** @param {PointerEvent} event */
function pinch(event) {
  const [a, b] = fingers.values();
  fingers.set(event.pointerId, spot(event));
  const [c, d] = fingers.values();
  zoom(distance(c, d) / distance(a, b) || 1, [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]);
  pan((c[0] + d[0] - a[0] - b[0]) / 2, (c[1] + d[1] - a[1] - b[1]) / 2);
}

/** @param {Handlers} handlers @returns {() => void} Drops the gesture that is under way. */
export function listenForGestures(handlers) {
  function cancel() {
    press = null;
    handlers.preview([]);
  }

  /** @param {PointerEvent} event */
  function notePen(event) {
    if (event.pointerType !== "pen") return;
    penSeenAt = event.timeStamp;
    fingers.clear();
    if (press?.type === "touch") cancel();
  }

  /** Whether a touch may begin a press. @param {PointerEvent} event */
  function admitFinger(event) {
    const sincePen = event.timeStamp - penSeenAt;
    // A primary pointer starts a new gesture, so a lift that was never reported cannot linger.
    if (event.isPrimary) fingers.clear();
    if (isPalm(event) || sincePen < PEN_NEAR_MS || (press && press.type !== "touch")) return false;
    fingers.set(event.pointerId, spot(event));
    if (fingers.size > 1) cancel();
    return fingers.size === 1;
  }

  /** @param {PointerEvent} event */
  function begin(event) {
    const { pointerId: id, pointerType: type, button } = event;
    if ((type === "touch" && !admitFinger(event)) || button > 2) return;
    let mode = /** @type {string} */ (button || isSpaceHeld ? "pan" : handlers.mode());
    if (type === "touch" && mode !== "pan" && event.timeStamp - penSeenAt < PEN_IN_USE_MS) mode = "ignore";
    press = {
      id,
      type,
      mode,
      first: spot(event),
      last: spot(event),
      travel: 0,
      points: [toFrame(spot(event))],
    };
    stage.focus({ preventScroll: true });
    // A stroke goes on beyond the stage. Touches are captured by themselves.
    if (type !== "touch" && event.isTrusted) stage.setPointerCapture(id);
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    if (!press) return;
    // Over plain HTTP, a browser may not give the moves between two paints.
    for (const move of [...(event.getCoalescedEvents?.() ?? []), event]) {
      const point = toFrame(spot(move));
      const isNew =
        distance(point, press.points[press.points.length - 1]) > toFrameLength(STEP / devicePixelRatio);
      if (press.mode === "trace" && isNew) press.points.push(point);
      press.travel = Math.max(press.travel, distance(press.first, spot(move)));
    }
    if (press.mode === "pan") pan(event.clientX - press.last[0], event.clientY - press.last[1]);
    press.last = spot(event);
  }

  /** @param {PointerEvent} event */
  function move(event) {
    if (isPalm(event)) return drop(event);
    if (fingers.has(event.pointerId)) {
      if (fingers.size > 1) return pinch(event);
      fingers.set(event.pointerId, spot(event));
    }
    if (press ? press.id !== event.pointerId : event.pointerType === "touch") return;
    follow(event);
    if (press?.mode === "trace") handlers.preview(press.points);
    else if ((press?.mode ?? handlers.mode()) === "tap") handlers.preview([toFrame(spot(event))]);
  }

  /** @param {PointerEvent} event */
  function end(event) {
    fingers.delete(event.pointerId);
    if (press?.id !== event.pointerId) return;
    follow(event);
    const { mode, type, points, travel } = press;
    cancel();
    if (mode === "trace" && travel > TAP_TRAVEL) handlers.trace(points);
    else if (mode === "ignore" && travel > REACH.finger) handlers.ignoredFinger();
    else if (mode === "trace" || mode === "tap")
      handlers.tap(toFrame(spot(event)), toFrameLength(type === "touch" ? REACH.finger : REACH.mouse));
  }

  /** @param {PointerEvent} event */
  function drop(event) {
    fingers.delete(event.pointerId);
    if (press?.id === event.pointerId) cancel();
  }

  /** @param {WheelEvent} event */
  function turnWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 33 : 1);
    // A pinch on a touchpad arrives as small steps with Ctrl.
    zoom(2 ** -Math.max(-0.5, Math.min(0.5, pixels / (event.ctrlKey ? 70 : 300))), spot(event));
  }

  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"]))
    addEventListener(type, notePen, true);
  stage.addEventListener("pointerdown", begin);
  stage.addEventListener("pointermove", move);
  stage.addEventListener("pointerup", end);
  stage.addEventListener("pointercancel", drop);
  stage.addEventListener("lostpointercapture", drop);
  stage.addEventListener("pointerleave", () => press || cancel());
  stage.addEventListener("wheel", turnWheel, { passive: false });
  // Whatever touch-action says, Safari zooms the page on a pinch, and Chromium takes a quick stroke for a fling
  // and drops the next tap. The middle button would scroll.
  for (const type of ["contextmenu", "gesturestart", "touchstart", "dragstart", "mousedown"])
    stage.addEventListener(type, (event) => event.cancelable && event.preventDefault(), { passive: false });
  for (const type of /** @type {const} */ (["keydown", "keyup"]))
    addEventListener(type, ({ key }) => key === " " && (isSpaceHeld = type === "keydown"));
  addEventListener("blur", () => (isSpaceHeld = false));
  // Turning the phone moves the frame from under the pointer.
  new ResizeObserver(cancel).observe(stage);
  return cancel;
}
