// Keeps a phone's screen on. A reader rightly leaves a clear clip untouched, and a silent video does not stop
// an iPhone from locking. Over plain HTTP there is no such lock, and a phone that locks pauses the clip.

import { sleep } from "../lifetime.js";

// It outlasts the gap before the next clip.
const LINGER_MS = 5000;

/** @param {AbortSignal} signal */
export function stayAwake(signal) {
  const lock = navigator.wakeLock?.request("screen").catch(() => null);
  signal.addEventListener("abort", () => sleep(LINGER_MS).then(async () => (await lock)?.release()));
}
