// What the editor says: the frame's answer, whether all is saved, and what to do next.

import { find, translate } from "../reader/page.js";
import { blockedFrame } from "./commands.js";
import { corners, lesionsOf } from "./editing.js";
import { position } from "./navigation.js";
import { refusals, sending } from "./outbox.js";
import { endsCleared, session, settings, stateOf, stored } from "./session.js";

/** A live region speaks again whenever it is written. @param {string} selector @param {string} text */
export function write(selector, text) {
  const element = find(selector);
  if (element && element.textContent !== text) element.textContent = text;
}

/** Why work is not saved, or "" if it is or will be in a moment. */
export function whyUnsaved() {
  const blocked = blockedFrame();
  if (blocked) return translate("blocked", { n: session.frames.indexOf(blocked) + 1 });
  return offline();
}

function offline() {
  if (!stored.outbox.length || !sending.isDelayed) return "";
  return translate(sending.isStored ? "offline" : "offline_unkept");
}

/** @param {Frame} frame */
function savingState(frame) {
  if (stored.outbox.length) return sending.isDelayed || refusals.size ? "unsaved" : "saving";
  if (corners().length) return "unclosed";
  if (settings.correction) return frame.drawing.strokes.length ? "draft" : "unchanged";
  return "saved";
}

/** @param {Frame} frame */
function warning(frame) {
  const refusal = refusals.get(frame.id);
  if (session.picture === "failed") return translate("not_loading");
  if (refusal?.refused === "outdated") return refusal.detail;
  if (refusal?.drawing)
    return translate(lesionsOf(frame, refusal.drawing.strokes).length ? "changed" : "changed_to_none");
  if (refusal) return translate("invalid");
  return session.notice ? translate(session.notice) : corners().length ? "" : offline();
}

/** @param {Frame} frame */
function advice(frame) {
  if (session.picture === "loading") return "loading";
  if (corners().length && session.tool !== "move") return "hint_corners";
  if (session.tool !== "add") return `hint_${session.tool}`;
  if (settings.correction) return settings.correction.scoresAgain ? "hint_scores_again" : "hint_correction";
  if (lesionsOf(frame).length) return "hint_more";
  return stateOf(frame) === "none" ? "hint_none" : `hint_${session.shape}`;
}

/** @param {Frame} frame */
function answer(frame) {
  const n = lesionsOf(frame).length;
  if (n) return translate(n === 1 ? "lesion" : "lesions", { n });
  return translate(settings.correction || endsCleared(frame.drawing.strokes) ? "state_none" : "state_empty");
}

/** @param {Frame} frame */
export function showStatus(frame) {
  write("#position", translate("position", { n: position() + 1, total: session.frames.length }));
  if (frame.name) write("#name", frame.name);
  write("#answer", answer(frame));
  find("#answer").classList.toggle("done", frame.drawing.done);
  const saving = savingState(frame);
  write("#saving", translate(saving));
  find("#saving").className = saving;
  write("#blocked", blockedFrame() ? whyUnsaved() : "");
  const urgent = warning(frame);
  write("#hint p", urgent || translate(advice(frame)));
  find("#hint").classList.toggle("urgent", Boolean(urgent));
  const hasAnswer = frame.drawing.done || lesionsOf(frame).length > 0 || corners().length >= 3;
  write("[data-command=next]", translate(hasAnswer ? "next" : "skip"));
  find("[data-command=next]")?.classList.toggle("primary", hasAnswer);
}
