// Answers are written to local storage first, sent in order, and leave only on a receipt.

import { sleep } from "../lifetime.js";
import { config, find, reload, reloading, translate } from "../page.js";
import { show, showStatus } from "../ui/screens.js";
import { progress, refreshProgress } from "./progress.js";
import { backOff, post, versioned } from "./requests.js";
import { saveState, state, superseded } from "./storage.js";

// An answer that has waited this long is shown as unsent.
const DELAY_MS = 3000;

let sending = false;
let draining = false;
let delayed = false;
let shownUnsent = 0;

// Whoever leaves may never come back to send what waits. Without storage, it would be lost at once.
addEventListener("beforeunload", (event) => {
  if (!state.outbox.length || reloading) return;
  if ((draining || shownUnsent || !saveState()) && !superseded.aborted) event.preventDefault();
});

/** How many items wait to be sent to this route. @param {string} path */
export function countWaiting(path) {
  return state.outbox.filter((item) => item.path === path).length;
}

/** iOS asks nothing on closing, so the page itself says what waits. @param {boolean} isDelayed */
function showUnsent(isDelayed) {
  delayed = isDelayed;
  const n = delayed ? countWaiting("trial") : 0;
  if (n === shownUnsent) return;
  shownUnsent = n;
  find("#unsent").textContent = n ? translate("unsent_short", { n }) : "";
  for (const note of document.querySelectorAll(".unsent"))
    note.textContent = n ? translate("unsent", { n }) : "";
}

/** @param {OutboxItem} item */
export function send(item) {
  // A later page, of another version, may be the one to send it.
  state.outbox.push({ ...item, version: config.version });
  saveState();
  showUnsent(delayed);
  flush();
}

export async function flush() {
  if (sending) return;
  sending = true;
  for (let failures = 0; state.outbox.length && !superseded.aborted;) {
    const item = state.outbox[0];
    const timer = setTimeout(() => showUnsent(true), DELAY_MS);
    const reply = await post(versioned(item.path, item.version), item.body, item.receipt);
    clearTimeout(timer);
    if (reply && (!reply.refused || reply.refused === "answered")) {
      // "Answered": another device got there first. Its answer stands, and this one is stored beside it.
      if (reply.refused) await refreshProgress();
      progress.stored = Math.max(progress.stored, reply.stored ?? 0);
      state.outbox.shift();
      saveState();
      failures = 0;
      showUnsent(delayed && state.outbox.length > 0);
      showStatus("saving", "");
    } else if (["out_of_turn", "not_open", "unknown"].includes(reply?.refused ?? "")) {
      await reload();
    } else if (
      reply?.refused === "stale" ||
      (reply?.refused === "invalid" && ["answers", "unfinished"].includes(item.path))
    ) {
      // "Stale": it rests on other prompts or marks than the server has, and is kept as a late trial.
      // Unlike a frame, the questions can be asked again, and an abandoned look is no answer.
      if (reply.refused === "stale") state.draft = undefined;
      state.outbox.shift();
      saveState();
      await reload();
    } else {
      showUnsent(true);
      if (reply || failures) showStatus("saving", translate(reply ? "refused" : "offline"));
      await backOff(++failures);
    }
  }
  sending = false;
}

/**
 * Find where the reader is, from what is stored and what waits. A server restored from a backup may lack
 * steps that waiting trials follow. Those trials are dropped, and their frames are asked again.
 * @param {Progress} reading @returns {Start}
 */
export function reconcile({ calibrated, stored, frameBytes }) {
  if (countWaiting("calibration")) calibrated = true;
  let position = stored + 1;
  state.outbox = state.outbox.filter((item) => {
    if (item.path === "answers") return position > frameBytes.length;
    if (!item.position) return true;
    if (calibrated && item.position === position) position++;
    return item.position < position;
  });
  const finished = position > frameBytes.length;
  return { position, calibrated: calibrated || finished, finished };
}

/** Resolves once everything is stored. */
export async function drain() {
  draining = true;
  if (state.outbox.length) show("saving");
  while (state.outbox.length || reloading) await sleep(50);
}
