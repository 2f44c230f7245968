// What the buttons and the keys do.

import { find, reload } from "../reader/page.js";
import * as editing from "./editing.js";
import { isTracing } from "./gestures.js";
import { keyName } from "./keys.js";
import * as navigation from "./navigation.js";
import { adopt, refusals, saveDrawing } from "./outbox.js";
import { changed, onChange, session, settings } from "./session.js";
import { fit, pan, stage, zoom } from "./view.js";

const ZOOM_STEP = 1.5;
const PAN_STEP = 60;
const DOUBLE_MS = 500;

const canEdit = () => Boolean(editing.editableFrame());
const refusal = () => refusals.get(session.frame?.id ?? "");
const isCorrection = Boolean(settings.correction);

/** @param {Session["shape"]} shape @param {string} key @returns {Command} */
function shapeCommand(shape, key) {
  return {
    keys: [key],
    isPressed: () => session.shape === shape,
    run() {
      if (shape === session.shape || editing.closePolygon())
        changed({ shape, tool: session.tool === "cut" ? "cut" : "add", notice: "" });
    },
  };
}

/** @param {Session["tool"]} tool @param {string} key @returns {Command} */
function toolCommand(tool, key) {
  return {
    keys: [key],
    isPressed: () => session.tool === tool,
    run: () => (tool !== "remove" || editing.closePolygon()) && changed({ tool, notice: "" }),
  };
}

/** @param {(frame: Frame, other: Drawing) => void} choose @returns {Command} */
function choiceCommand(choose) {
  return {
    isShown: () => Boolean(refusal()?.drawing) && session.picture === "shown",
    run() {
      const other = refusal()?.drawing;
      if (session.frame && other) choose(session.frame, other);
    },
  };
}

function hasChanges() {
  return !settings.correction?.isReference || editing.canUndo();
}

export function blockedFrame() {
  return session.frames.find(({ id }) => refusals.has(id));
}

/** A key runs the first command that has it and can be run. @type {Record<string, Command>} */
export const commands = {
  freehand: shapeCommand("freehand", "F"),
  polygon: shapeCommand("polygon", "P"),
  add: toolCommand("add", "A"),
  cut: toolCommand("cut", "C"),
  remove: toolCommand("remove", "R"),
  move: toolCommand("move", "M"),
  undo: { keys: ["Ctrl+Z", "Backspace"], isEnabled: () => canEdit() && editing.canUndo(), run: editing.undo },
  redo: {
    keys: ["Ctrl+Y", "Ctrl+Shift+Z"],
    isEnabled: () => canEdit() && editing.canRedo(),
    run: editing.redo,
  },
  zoom_in: { keys: ["+", "="], run: () => zoom(ZOOM_STEP) },
  zoom_out: { keys: ["-"], run: () => zoom(1 / ZOOM_STEP) },
  fit: { keys: ["0"], run: fit },
  close: {
    keys: ["Enter"],
    isShown: () => canEdit() && editing.corners().length >= 3,
    run: editing.closePolygon,
  },
  drop: { keys: ["Escape"], run: editing.dropPolygon },
  none: { keys: ["N"], endsFrame: true, isEnabled: canEdit, run: navigation.answerNoLesion },
  keep_this: choiceCommand((frame) =>
    saveDrawing(frame, frame.drawing.strokes, frame.drawing.done && !isCorrection),
  ),
  keep_other: choiceCommand(adopt),
  reload: { isShown: () => refusal()?.refused === "outdated", run: reload },
  blocked: {
    isShown: () => Boolean(blockedFrame()) && !refusal(),
    run: () => navigation.leaveFor(blockedFrame()),
  },
  ...(isCorrection
    ? {
        save: { isEnabled: () => canEdit() && hasChanges(), run: navigation.saveCorrection },
        cancel: { isEnabled: () => !session.isClosing, run: navigation.cancelCorrection },
      }
    : {
        next: { keys: ["Enter", "ArrowRight"], endsFrame: true, run: navigation.next },
        previous: {
          keys: ["ArrowLeft"],
          isEnabled: () => navigation.position() > 0,
          run: () => navigation.leaveFor(session.frames[navigation.position() - 1]),
        },
        overview: { keys: ["O"], run: () => navigation.leaveFor(undefined) },
      }),
};

/** @type {Record<string, Point>} */
const PANNING = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

let pause = 0;
let lastSeen = "";

/** For a moment after a frame appears or is answered, a press that would end it is taken for an echo. */
function pauseEndings() {
  clearTimeout(pause);
  pause = window.setTimeout(resumeEndings, DOUBLE_MS);
}

export function resumeEndings() {
  clearTimeout(pause);
  pause = 0;
  changed();
}

/** @param {Command} command */
function canRun({ isEnabled, isShown, endsFrame }) {
  return (isEnabled?.() ?? true) && (isShown?.() ?? true) && !(endsFrame && pause);
}

/** @param {Command} command */
function run(command) {
  if (session.screen !== "editor" || isTracing() || !canRun(command)) return;
  if (command.endsFrame || command === commands.close) pauseEndings();
  command.run();
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const { key, shiftKey, repeat } = event;
  if (session.screen !== "editor" || event.altKey) return;
  const isOnButton = event.target instanceof HTMLButtonElement && (key === "Enter" || key === " ");
  if (isOnButton && !repeat) return;
  const bound = Object.values(commands).filter(({ keys }) => keys?.includes(keyName(event)));
  if (bound.length || key === " ") event.preventDefault();
  const command = bound.find(canRun);
  if (shiftKey && key in PANNING) pan(PANNING[key][0] * PAN_STEP, PANNING[key][1] * PAN_STEP);
  // A held key would answer frames unseen.
  else if (command && !(repeat && (command.endsFrame || isOnButton))) run(command);
}

export function listenForCommands() {
  addEventListener("keydown", pressKey);
  for (const [name, command] of Object.entries(commands)) {
    const button = find(`[data-command=${name}]`);
    if (!button) continue;
    if (command.keys) button.title = command.keys[0].replace("Arrow", "");
    button.addEventListener("click", (event) => {
      // With the focus left on the button, Enter would press it again on the next frame.
      if (event.detail) stage.focus({ preventScroll: true });
      run(command);
    });
    onChange(() => {
      button.hidden = !(command.isShown?.() ?? true);
      button.classList.toggle("off", !(command.isEnabled?.() ?? true));
      button.setAttribute("aria-disabled", String(!canRun(command)));
      if (command.isPressed) button.setAttribute("aria-pressed", String(command.isPressed()));
    });
  }
}

onChange(() => {
  const seen = `${session.screen} ${session.frame?.id} ${session.picture}`;
  if (seen !== lastSeen) pauseEndings();
  lastSeen = seen;
});
