// Answers are written to local storage first, sent in order, and leave only on a receipt.

import { memory, remember, superseded } from "./memory.js";
import { config, restarting, say, sleep, startOver } from "./page.js";
import { backOff, post } from "./server.js";
import { report, show } from "./sheets.js";

/** How many trials the server is known to hold. */
export let stored = config.progress?.stored ?? 0;
/** The server's last account of a frame in progress. */
export let unfinished = config.progress?.unfinished ?? null;
let sending = false;
let settling = false;

// Without storage, leaving would lose what waits. After the last frame, nobody would come back to send it.
addEventListener("beforeunload", (event) => {
  if (!memory.outbox.length || restarting) return;
  if ((settling || !remember()) && !superseded.aborted) event.preventDefault();
});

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
    } else if (["out_of_turn", "not_open", "unknown"].includes(reply?.refused ?? "")) {
      await startOver();
    } else if (reply?.refused === "invalid" && letter.path === "answers") {
      // Unlike a frame, the questions can be asked again.
      memory.outbox.shift();
      remember();
      await startOver();
    } else {
      if (reply || failures) report("saving", say(reply ? "refused" : "offline"));
      await backOff(++failures);
    }
  }
  sending = false;
}

/** Learn whether another device has moved the reading on, or the link has ended. @returns {Promise<Progress | null>} */
export async function catchUp() {
  const reply = await post("resume", {}, "resume");
  if (reply?.refused === "unknown") await startOver();
  if (!reply || reply.refused) return null;
  stored = Math.max(stored, reply.stored);
  unfinished = reply.unfinished;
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
  settling = true;
  if (memory.outbox.length) show("saving");
  while (memory.outbox.length || restarting) await sleep(50);
}
