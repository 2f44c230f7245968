// Thanks, or the reader's own result, once the server has everything.

import { changeBookmark } from "../bookmarks.js";
import { handOver } from "../link.js";
import { config, find, reload } from "../page.js";
import { drain } from "../sync/outbox.js";
import { trackDraft } from "../sync/reports.js";
import { backOff, getJson } from "../sync/requests.js";
import { clearState, state } from "../sync/storage.js";
import { ask, show } from "../ui/screens.js";

async function finish() {
  await drain();
  // A phone is its reader's own, and keeps the link for a later scan. Any other device may be shared.
  const isOwn = state.browser?.device === "phone";
  changeBookmark((old) => (isOwn || old.finished ? { ...old, finished: true } : null));
  clearState();
}

/** The researcher's own text. Resolves after one try, and goes on trying if that fails. */
async function fetchOwnText(failures = 0) {
  const reply = await getJson(`thanks?lang=${config.language}`, "html");
  if (!reply) backOff(failures + 1).then(() => fetchOwnText(failures + 1));
  else if (reply.html) find("#thanks .text").innerHTML = reply.html;
  // This page still has the personal link, and the button to hand over.
  for (const link of find("#thanks").querySelectorAll("a")) link.target = "_blank";
}

/** @type {StepType<{ button: "handOver" | "reload" }>} */
export async function thanks({ button }) {
  await finish();
  if (config.ownThanks) {
    show("saving");
    await fetchOwnText();
  }
  await ask("thanks");
  ({ handOver, reload })[button]();
}

/** @type {StepType} */
export async function result() {
  trackDraft(null);
  await finish();
  location.replace(`result${location.search}`);
}
