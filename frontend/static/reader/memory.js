// What survives a reload. It belongs to one link, and only the tab opened last may write to it.

import { newKey } from "./device.js";
import { config } from "./page.js";

const RECORD = `polypspot:${config.storageKey}`;
const OWNER = `${RECORD}:tab`;
const tab = newKey();

/** A browser that refuses storage still reads, from memory. @template T @param {() => T} use */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

let claimed = attempt(() => (localStorage.setItem(OWNER, tab), true));
const takeover = new AbortController();

/** Aborts when another tab takes the reading over. */
export const superseded = takeover.signal;

/** @type {{ sitting?: Sitting, draft?: Draft, openLink?: string, outbox: Letter[] }} */
export const memory = attempt(() => JSON.parse(localStorage.getItem(RECORD) ?? "")) ?? { outbox: [] };

function checkOwner() {
  const owner = claimed && attempt(() => localStorage.getItem(OWNER));
  if (owner && owner !== tab) takeover.abort();
}

addEventListener("storage", (event) => {
  if (!claimed || event.key !== OWNER) return;
  // With no owner left, another tab has finished the reading, or withdrawn it.
  if (event.newValue) checkOwner();
  else takeover.abort();
});

/** @returns {boolean} Whether it will survive a reload. */
export function remember() {
  checkOwner();
  return !superseded.aborted && !!attempt(() => (localStorage.setItem(RECORD, JSON.stringify(memory)), true));
}

/** Leave nothing behind for the next person at this computer. */
export function forget() {
  checkOwner();
  if (superseded.aborted) return;
  claimed = null;
  attempt(() => [RECORD, OWNER, memory.openLink ?? RECORD].forEach((key) => localStorage.removeItem(key)));
}

/** An open link remembers its unfinished reading, for someone who scans the code again. */
export const begun = attempt(() => localStorage.getItem(`${RECORD}:begun`));

/** Move from an open link to the personal link made for it. @param {string} link @param {string} storageKey */
export function handOver(link, storageKey) {
  const record = JSON.stringify({ ...memory, openLink: `${RECORD}:begun` });
  forget();
  attempt(() => localStorage.setItem(`polypspot:${storageKey}`, record));
  attempt(() => localStorage.setItem(`${RECORD}:begun`, link));
  location.replace(link);
}
