// Answering, and moving between the frames.

import { translate } from "../reader/page.js";
import { clearState, saveState } from "../reader/sync/storage.js";
import { clear, closePolygon, dropPolygon, editableFrame, lesionsOf } from "./editing.js";
import { refusals, saveDrawing } from "./outbox.js";
import { loadPicture } from "./pictures.js";
import { changed, onChange, session, settings, stateOf, stored } from "./session.js";
import { stage } from "./view.js";

let hasLeft = false;

/** @param {Frame} frame */
export function showFrame(frame) {
  if (stored.at !== frame.id) Object.assign(stored, { at: frame.id, corners: [] });
  saveState();
  // Otherwise a new frame's first stroke could cut or move.
  changed({ screen: "editor", frame, picture: "loading", tool: "add", notice: "" });
  stage.focus({ preventScroll: true });
  loadPicture(frame);
}

/** The frame last shown if it is not done, or else the next that is not. */
export function frameToResume() {
  const { frames } = session;
  const at = frames.findIndex(({ id }) => id === stored.at);
  const from = at < 0 ? frames.findIndex((frame) => stateOf(frame) === "begun") : at;
  return [...frames.slice(Math.max(0, from)), ...frames].find(({ drawing }) => !drawing.done);
}

/** Leaving a frame makes its outlines the answer. @param {Frame | undefined} next Without one, the overview. */
export function leaveFor(next) {
  const frame = editableFrame();
  if (frame && !closePolygon()) return;
  if (frame && !frame.drawing.done && lesionsOf(frame).length)
    saveDrawing(frame, frame.drawing.strokes, true);
  if (next) showFrame(next);
  else changed({ screen: "overview" });
}

export function position() {
  return session.frame ? session.frames.indexOf(session.frame) : -1;
}

/** Someone who works through the frames is led past those that are done, and someone who reviews them is not. @param {boolean} isNew */
function goOn(isNew) {
  leaveFor(session.frames.slice(position() + 1).find(({ drawing }) => !isNew || !drawing.done));
}

export function next() {
  const frame = editableFrame();
  if (closePolygon()) goOn(Boolean(frame && !frame.drawing.done && lesionsOf(frame).length));
}

/** Where this removes outlines, the frame stays, so that a slip is seen. */
export function answerNoLesion() {
  const frame = editableFrame();
  if (!frame) return;
  const [wasDone, hadLesions] = [frame.drawing.done, lesionsOf(frame).length > 0];
  clear();
  if (hadLesions)
    changed({ notice: lesionsOf(frame, frame.drawing.strokes.slice(0, -1)).length ? "cleared" : "" });
  else if (!settings.correction) goOn(!wasDone);
}

export function saveCorrection() {
  const frame = editableFrame();
  if (!frame || !closePolygon()) return;
  if (settings.correction?.scoresAgain && !confirm(translate("confirm_scores_again"))) return;
  if (!lesionsOf(frame).length) clear();
  saveDrawing(frame, frame.drawing.strokes, true);
  changed({ isClosing: true });
}

export function cancelCorrection() {
  const { frame } = session;
  if (frame?.drawing.strokes.length) {
    if (!confirm(translate("confirm_cancel"))) return;
    saveDrawing(frame, [], false);
  }
  dropPolygon();
  changed({ isClosing: true });
}

// A correction's page closes once the server has its last save.
onChange(() => {
  if (refusals.size) session.isClosing = false;
  if (!session.isClosing || stored.outbox.length || hasLeft) return;
  hasLeft = true;
  clearState();
  location.replace(settings.back ?? "");
});
