// What survives a reload. It belongs to one link, and only the tab opened last may write to it.

import { newKey } from "../device.js";
import { attempt, storageKey } from "../page.js";

const OWNER = ":tab";
const tab = newKey();
const takeover = new AbortController();
let claimed = false;

/** Aborts when another tab takes the reading over. */
export const superseded = takeover.signal;

/**
 * `feedback` is the position whose feedback is on screen, and `entries` are what the last form held, by its id.
 * @type {{ browser?: Browser, draft?: Draft, feedback?: number, reportedAt?: number,
 *   entries?: Record<string, Entries>, outbox: OutboxItem[] }}
 */
export const state = { outbox: [] };

/** Take over the link's storage from any other tab, and load what it holds. */
export function claimStorage() {
  claimed = !!attempt(() => (localStorage.setItem(storageKey(OWNER), tab), true));
  // In storage and in requests, the browser has its released name, `sitting`.
  const { sitting: browser = state.browser, ...stored } =
    attempt(() => JSON.parse(localStorage.getItem(storageKey()) ?? "")) ?? {};
  Object.assign(state, stored, { browser });
}

function checkOwner() {
  const owner = claimed && attempt(() => localStorage.getItem(storageKey(OWNER)));
  if (owner && owner !== tab) takeover.abort();
}

addEventListener("storage", (event) => {
  if (!claimed || event.key !== storageKey(OWNER)) return;
  // With no owner left, another tab has finished the reading, or withdrawn it.
  if (event.newValue) checkOwner();
  else takeover.abort();
});

/** @returns {boolean} Whether it will survive a reload. */
export function saveState() {
  checkOwner();
  const { browser: sitting, ...rest } = state;
  const record = JSON.stringify({ sitting, ...rest });
  return !superseded.aborted && !!attempt(() => (localStorage.setItem(storageKey(), record), true));
}

/** Leave nothing behind for the next person at this computer. */
export function clearState() {
  checkOwner();
  if (superseded.aborted) return;
  claimed = false;
  attempt(() => [storageKey(), storageKey(OWNER)].forEach((key) => localStorage.removeItem(key)));
}
