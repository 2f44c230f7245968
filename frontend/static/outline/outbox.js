// Drawings are written to local storage first, and leave it only on a receipt.
// Each save names the one that it follows, so the server can tell a repeat, and work that this page has not seen.

import { newKey } from "../reader/device.js";
import { reloading } from "../reader/page.js";
import { backOff, post } from "../reader/sync/requests.js";
import { saveState, superseded } from "../reader/sync/storage.js";
import { changed, session, settings, stored } from "./session.js";

// A save that has waited this long is shown as unsent.
const DELAY_MS = 3000;

/** By a frame's id, why its saves wait for the user. @type {Map<string, EditorReply>} */
export const refusals = new Map();
export const sending = { isDelayed: false, isStored: true };
let isBusy = false;
let wantsFrames = false;

addEventListener("beforeunload", (event) => {
  if (!stored.outbox.length || reloading || superseded.aborted || session.screen === "ended") return;
  if (sending.isDelayed || !sending.isStored || refusals.size) event.preventDefault();
});

/** @param {string} path @param {object} body @param {string} receipt @returns {Promise<EditorReply | null>} */
export function request(path, body, receipt) {
  // Only a researcher has one. Signing in again changes it.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  return /** @type {Promise<any>} */ (post(path, body, receipt, token ? { "X-CSRFToken": token } : {}));
}

/** @param {string} id */
function waitingFor(id) {
  return stored.outbox.filter((save) => save.frame === id);
}

/** @param {Save[]} saves */
function forget(saves) {
  stored.outbox = stored.outbox.filter((save) => !saves.includes(save));
}

function store() {
  sending.isStored = saveState();
  changed();
}

/** @param {Frame} frame @param {Stroke[]} strokes @param {boolean} done */
export function saveDrawing(frame, strokes, done) {
  const [first, ...later] = waitingFor(frame.id);
  const refusal = refusals.get(frame.id);
  // The first may have arrived without our knowing, so it stays as it is, unless it was refused.
  forget(refusal ? [first, ...later] : later);
  refusals.delete(frame.id);
  const after = refusal ? (refusal.drawing?.key ?? first.body.after) : (first?.body ?? frame.drawing).key;
  frame.drawing = { key: newKey(), strokes, done };
  stored.outbox.push({ frame: frame.id, path: frame.save, body: { ...frame.drawing, after } });
  store();
  flush();
}

/** Give up this page's version of a frame for the server's. @param {Frame} frame @param {Drawing} drawing */
export function adopt(frame, drawing) {
  forget(waitingFor(frame.id));
  refusals.delete(frame.id);
  frame.drawing = drawing;
  store();
}

/** Put what waits in this browser over the server's list. @param {Frame[]} listed */
function takeFrames(listed) {
  const known = new Map(session.frames.map((frame) => [frame.id, frame]));
  session.frames = listed.map((fresh) => {
    const frame = known.get(fresh.id) ?? fresh;
    forget(waitingFor(frame.id).filter(({ body }) => body.key === fresh.drawing.key));
    // A correction is used only by a press on this page, which shows the mask as it is now.
    if (settings.correction && frame === fresh) for (const { body } of stored.outbox) body.done = false;
    const { key, strokes, done } = waitingFor(frame.id).pop()?.body ?? fresh.drawing;
    if (key !== frame.drawing.key || done !== frame.drawing.done) frame.drawing = { key, strokes, done };
    return frame;
  });
  for (const id of refusals.keys()) if (!listed.some((frame) => frame.id === id)) refusals.delete(id);
  wantsFrames = false;
}

/** @param {Save} save @param {EditorReply} reply */
function takeReply(save, reply) {
  const frame = session.frames.find(({ id }) => id === save.frame);
  const content = (/** @type {Drawing=} */ drawing) => JSON.stringify([drawing?.strokes, drawing?.done]);
  // Nobody could mend a refusal on a frame that is no longer listed.
  if (!reply.refused || !frame) forget([save]);
  // Strokes that were refused may have been undone since.
  else if (reply.refused === "invalid" && waitingFor(frame.id).length > 1) {
    waitingFor(frame.id)[1].body.after = save.body.after;
    forget([save]);
  } else if (reply.drawing && content(reply.drawing) === content(frame.drawing)) adopt(frame, reply.drawing);
  else refusals.set(frame.id, reply);
}

/** @param {boolean} isDelayed */
function showDelay(isDelayed) {
  sending.isDelayed = isDelayed;
  changed();
}

/** One request at a time, so that a list is never older than a receipt. */
async function flush() {
  if (isBusy) return;
  isBusy = true;
  for (let failures = 0; !superseded.aborted && session.screen !== "ended";) {
    const isFirst = wantsFrames && session.screen === "opening";
    const save = isFirst ? null : stored.outbox.find(({ frame }) => !refusals.has(frame));
    if (!save && !wantsFrames) break;
    const timer = setTimeout(showDelay, DELAY_MS, true);
    const reply = await (save
      ? request(save.path, save.body, `drawing-${save.body.key}`)
      : request(settings.list, {}, "frames"));
    clearTimeout(timer);
    if (superseded.aborted) break;
    showDelay(!reply);
    failures = reply ? 0 : failures + 1;
    if (!reply) await backOff(failures);
    else if (reply.refused && (!save || ["ended", "unknown"].includes(reply.refused)))
      changed({ screen: "ended" });
    else {
      if (save) takeReply(save, reply);
      else takeFrames(reply.frames);
      session.erasure = reply.erasure ?? session.erasure;
      if (isFirst) session.screen = "overview";
      store();
    }
  }
  isBusy = false;
}

/** Fetch the frames, and what was drawn on them elsewhere. The first time, this ends the opening screen. */
export function refreshFrames() {
  wantsFrames = true;
  return flush();
}
