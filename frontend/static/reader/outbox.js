// Answers are written to local storage first, sent in order, and leave only on a receipt.

import { memory, remember, superseded } from "./memory.js";
import { config, say, sleep, startOver } from "./page.js";
import { backOff, post } from "./server.js";
import { report, show } from "./sheets.js";

/** How many trials the server is known to hold. */
export let stored = config.progress?.stored ?? 0;
let sending = false;

/** @param {Letter} letter */
export function send(letter) {
  memory.outbox.push(letter);
  remember();
  flush();
}

export async function flush() {
  if (sending) return;
  sending = true;
  for (let failures = 0; memory.outbox.length && !superseded.aborted;) {
    const letter = memory.outbox[0];
    const reply = await post(letter.path, letter.body, letter.receipt);
    if (reply && (!reply.refused || reply.refused === "answered")) {
      // "Answered": another device got there first, and its answer stands.
      if (reply.refused) await catchUp();
      stored = Math.max(stored, reply.stored ?? 0);
      memory.outbox.shift();
      remember();
      failures = 0;
      report("saving", "");
    } else if (["out_of_turn", "not_open"].includes(reply?.refused ?? "") || reply?.refused === "unknown") {
      await startOver();
    } else {
      if (reply || failures) report("saving", say(reply ? "refused" : "offline"));
      await backOff(++failures);
    }
  }
  sending = false;
}

/** Learn whether another device has moved the reading on. */
export async function catchUp() {
  const reply = await post("resume", {}, "resume");
  stored = Math.max(stored, reply?.stored ?? 0);
  return reply;
}

/**
 * A server restored from a backup may lack steps that waiting trials follow. Those frames are asked again.
 * @param {Progress} progress @returns {{ calibrated: boolean, position: number }} Where the reader is.
 */
export function reconcile(progress) {
  stored = progress.stored;
  const calibrated = progress.calibrated || memory.outbox.some((letter) => letter.path === "calibration");
  let position = stored + 1;
  memory.outbox = memory.outbox.filter((letter) => {
    if (letter.path === "answers") return position > progress.frameBytes.length;
    if (!letter.position) return true;
    if (calibrated && letter.position === position) position++;
    return letter.position < position;
  });
  return { calibrated, position };
}

/** Resolves once everything is stored. */
export async function settle() {
  const leaving = new AbortController();
  addEventListener("beforeunload", (event) => superseded.aborted || event.preventDefault(), {
    signal: leaving.signal,
  });
  if (memory.outbox.length) show("saving");
  while (memory.outbox.length) await sleep(50);
  leaving.abort();
}
