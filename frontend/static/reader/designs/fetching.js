// Prompts and feedback come only once an answer is stored, so the reader may have to wait for them.

import { sleep } from "../lifetime.js";
import { translate } from "../page.js";
import { QUIET_WAIT_MS } from "../sync/downloads.js";
import { isAnswered, progress, refreshProgress } from "../sync/progress.js";
import { arrivedAt, backOff } from "../sync/requests.js";
import { superseded } from "../sync/storage.js";
import { showMessage } from "../ui/viewer.js";

const POLL_MS = 30;
const LONG_WAIT_MS = 3000;

/**
 * Once `after` trials are stored, try until it works. Null if the step's position is answered first.
 * @template T @param {{ position?: number }} step @param {number} after @param {() => Promise<T | null>} attempt
 */
export async function onceStored(step, after, attempt) {
  for (let failures = 0; !isAnswered(step) && !superseded.aborted; await sleep(POLL_MS)) {
    if (progress.stored < after) continue;
    const result = await attempt();
    if (result) return result;
    await refreshProgress();
    await backOff(++failures);
  }
  return null;
}

/** Say why nothing happens, for as long as that lasts. @template T @param {Promise<T>} awaited @param {string} why */
export async function explainWait(awaited, why) {
  const asked = performance.now();
  const timer = setInterval(() => {
    const isStuck = performance.now() - Math.max(asked, arrivedAt) > LONG_WAIT_MS;
    showMessage(translate(isStuck ? why : "moment"));
  }, QUIET_WAIT_MS);
  const result = await awaited;
  clearInterval(timer);
  showMessage("");
  return result;
}
