// An answer that ends the study. The server decides; the page only makes sure that it was meant.

import { attempt, find, storageKey } from "./page.js";
import { ask } from "./ui/screens.js";

const SENT = ":screened";

/** It does not say what follows from the answer, which would invite another. @param {HTMLElement} question */
export async function isMeant(question) {
  find("#confirm p").textContent = find("legend span", question).textContent;
  find("#confirm .consent").textContent = find(":checked + span", question).textContent;
  return (await ask("confirm")) !== "change";
}

/**
 * On an open link, the server knows a person by their browser's key. A reload before the reply, or a tab that
 * was open already, sends the same key again, so that one person is counted once.
 * @param {string} fresh
 */
export function keyToSend(fresh) {
  const last = attempt(() => JSON.parse(localStorage.getItem(storageKey(SENT)) ?? ""));
  const key = last && (last.endedAt ?? Infinity) > performance.timeOrigin ? last.key : fresh;
  noteKey(key);
  return key;
}

/** @param {string} key @param {number} [endedAt] When the reply came. */
export function noteKey(key, endedAt) {
  attempt(() => localStorage.setItem(storageKey(SENT), JSON.stringify({ key, endedAt })));
}
