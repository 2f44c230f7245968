// What the editor shows: the outlines, the lesions' bars, and what to do next.

import { find } from "../../../reader/page.js";
import { sending } from "../../../outline/outbox.js";
import { showCorners, showLesions } from "../../../outline/overlay.js";
import { session, stored } from "../../../outline/session.js";
import { stage } from "../../../outline/view.js";
import { colourOf } from "../lesions.js";
import { ownKeys } from "./commands.js";
import { canEdit, edits, isPreviewed, lastLesion, preview, refusal, strokesAt } from "./draft.js";
import { chosen, corners, player, regionsOf } from "./drawing.js";

/** @type {HTMLElement[]} */
let rows = [];
let listed = "";

/** A live region speaks again whenever it is written. @param {string} selector @param {string} text */
function write(selector, text) {
  if (find(selector).textContent !== text) find(selector).textContent = text;
}

/** A lesion's key frames at or before the video frame on screen, and after it. @param {number} lesion */
export function keysAround(lesion) {
  const own = preview.keys.filter((key) => key.lesion === lesion);
  const after = own.findIndex((key) => key.video_frame > player.videoFrame);
  // On its last key frame, the stretch that ends there.
  const at = after < 0 && own[own.length - 1]?.video_frame === player.videoFrame ? own.length - 1 : after;
  return at > 0 ? [own[at - 1], own[at]] : [];
}

function showOutlines() {
  const { videoFrame } = player;
  const own = strokesAt(chosen.lesion, videoFrame);
  const others = (preview.outlines[videoFrame] ?? []).filter(
    ([lesion]) => lesion !== chosen.lesion || !own.length,
  );
  const lines = others.flatMap(([lesion, path]) => {
    const [halo, line] = [0, 1].map(() => document.createElementNS("http://www.w3.org/2000/svg", "path"));
    const keys = keysAround(lesion);
    const isBetween = keys.every((key) => key.video_frame !== videoFrame);
    for (const one of [halo, line]) {
      one.setAttribute("d", path);
      one.classList.toggle("interpolated", isBetween && keys[0]?.onward === "interpolated");
    }
    line.style.stroke = colourOf(lesion);
    return [halo, line];
  });
  find("#outlines").replaceChildren(...lines);
  showLesions(regionsOf(own), []);
  showCorners(corners());
  stage.className = `shown ${chosen.tool}`;
  stage.style.setProperty("--colour", colourOf(chosen.lesion));
}

function showLesionList() {
  const numbers = Array.from({ length: Math.max(lastLesion(), chosen.lesion) }, (_, at) => at + 1).filter(
    (lesion) => lesion in preview.spans || lesion === chosen.lesion,
  );
  const now = JSON.stringify([numbers, chosen.lesion, preview.spans, preview.keys]);
  if (now === listed) return;
  listed = now;
  for (const row of rows) row.remove();
  rows = numbers.map((lesion) => {
    const marks = preview.keys.filter((key) => key.lesion === lesion).map((key) => key.video_frame);
    const row = player.addRow({
      label: `Lesion ${lesion}`,
      colour: colourOf(lesion),
      spans: preview.spans[lesion],
      marks,
    });
    row.classList.toggle("chosen", lesion === chosen.lesion);
    return row;
  });
  const options = numbers.map(
    (one) => new Option(`Lesion ${one}`, String(one), false, one === chosen.lesion),
  );
  find("#lesion select").replaceChildren(...options);
}

function showOnward() {
  const [from, to] = keysAround(chosen.lesion);
  find("#onward").hidden = !from || to.video_frame === from.video_frame + 1;
  if (!from || !isPreviewed()) return;
  write("#onward legend", `Between the key frames ${from.video_frame} and ${to.video_frame},`);
  for (const input of find("#onward").querySelectorAll("input")) {
    Object.assign(input, { checked: input.value === from.onward, disabled: !canEdit() });
    /** @type {HTMLElement} */ (input.parentElement).hidden = input.value === "kept" && !from.can_keep;
  }
}

function warning() {
  const refused = refusal();
  if (session.screen === "elsewhere") return "This drawing is now open in another tab.";
  if (session.screen === "ended") return "The clip is gone, or someone else has signed in on this browser.";
  if (refused?.drawing)
    return `You also drew on another device. Steps here: ${edits().length}, there: ${refused.drawing.strokes.length}.`;
  if (refused) return refused.refused === "outdated" ? refused.detail : "That could not be saved. Undo it.";
  if (session.notice || !sending.isDelayed) return session.notice;
  const kept = sending.isStored ? "Your work is kept in this browser." : "Keep this page open.";
  return `No connection, or you are signed out. ${kept}`;
}

function advice() {
  if (session.screen === "opening") return "Loading…";
  if (corners().length) return "Tap the next corner, or the first to close the outline.";
  if (chosen.tool === "move") return "Drag to move the picture.";
  if (chosen.tool !== "outline")
    return `Draw around what to ${chosen.tool === "add" ? "add to" : "cut from"} the outline.`;
  if (!(chosen.lesion in preview.spans))
    return `Go to where lesion ${chosen.lesion} first appears, and draw around it.`;
  if (!ownKeys().length) return "Draw around the lesion where its outline is wrong.";
  const isAtEnd = player.videoFrame >= preview.spans[chosen.lesion].slice(-1)[0][1];
  return isAtEnd
    ? "Go on a second and draw around it again, up to where it is last seen."
    : "Play it through. Where the outline leaves the lesion, draw around it again.";
}

function savingState() {
  if (stored.outbox.length) return sending.isDelayed || refusal() ? "Not saved yet" : "Saving…";
  return edits().length ? "Kept as a draft" : "";
}

export function show() {
  showOutlines();
  showLesionList();
  showOnward();
  write("#saving", savingState());
  write("#hint p", warning() || advice());
  find("#hint").classList.toggle("urgent", Boolean(warning()));
}
