// An answer that ends the study. The server decides; the page makes sure that it was meant, and is counted once.

import { started } from "./bookmarks.js";
import { attempt, find, storageKey } from "./page.js";
import { ask } from "./ui/screens.js";

// Among the bookmarks, so that a hand-over removes it.
const SENT = ":begun:screened";

/** It does not say what follows from the answer, which would invite another. @param {HTMLElement} question */
export async function isMeant(question) {
  find("#confirm p").textContent = find("legend span", question).textContent;
  find("#confirm .consent").textContent = find(":checked + span", question).textContent;
  return (await ask("confirm")) !== "change";
}

/**
 * On an open link, the server knows a person by their browser's key. Only the person can tell whether they
 * sent the last answer that ended the study here.
 * @returns {Promise<string | undefined>} That answer's key, if they did.
 */
export async function earlierKey() {
  /** @type {Bookmark | null} */
  const last = attempt(() => JSON.parse(localStorage.getItem(storageKey(SENT)) ?? ""));
  if (!last) return;
  find("#again p").textContent = started(last, false);
  if (await ask("again")) return last.key;
}

/** @param {string} key @param {string} [link] From the reply. */
export function noteKey(key, link) {
  attempt(() => localStorage.setItem(storageKey(SENT), JSON.stringify({ key, link, startedAt: Date.now() })));
}

export function forgetKey() {
  attempt(() => localStorage.removeItem(storageKey(SENT)));
}
