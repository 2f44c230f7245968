// No clip is fetched before the reader has been told their size. Safari and Firefox do not say which network they
// are on, so everyone reads it on a screen that they pass anyway: the welcome, or the one that greets them back.

import { config, translate } from "../page.js";
import { state } from "../sync/storage.js";
import { confirm } from "../ui/viewer.js";

let sentence = "";
let isTold = false;

function isMetered() {
  const { type, saveData } = /** @type {any} */ (navigator).connection ?? {};
  return type === "cellular" || saveData;
}

/** @param {Clip[]} clips Those that are still to come. @param {boolean} opensRound Whether a wait has just ended. */
export function announceSize(clips, opensRound) {
  const bytes = clips.reduce((sum, clip) => sum + clip.bytes, 0);
  sentence = translate("clip_size", { size: Math.ceil(bytes / 1e6).toLocaleString(config.language) });
  if (isMetered() || !bytes) return;
  // A newcomer has read it on the welcome screen, and a browser that the reading knows has shown it before.
  isTold = Boolean(state.browser) && !opensRound;
  if (isTold) return;
  const lines = document.querySelectorAll(".clip-size");
  for (const line of lines) {
    line.textContent = sentence;
    line.closest(".screen")?.addEventListener("click", ({ target }) => {
      if (!(/** @type {Element} */ (target).closest("button"))) return;
      isTold = true;
      // On a later screen it would be out of date.
      for (const other of lines) if (other !== line) other.textContent = "";
    });
  }
}

export function mayFetch() {
  return isTold;
}

/** A step of its own, for a reader who is known to be on mobile data. */
export async function tellSize() {
  if (!isTold) await confirm(sentence);
  isTold = true;
}
