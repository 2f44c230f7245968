// The questions after the frames, if the page has any.

import { find } from "../page.js";
import { countWaiting } from "../sync/outbox.js";
import { progress } from "../sync/progress.js";
import { state } from "../sync/storage.js";
import { fillIn } from "../ui/forms.js";

/** @type {StepType<{ ruledOut?: string[] }>} */
export async function questions({ ruledOut }) {
  if (!find("#after") || progress.answeredAfter || countWaiting("answers")) return;
  const { answers, entries } = await fillIn("after", ruledOut, state.entries);
  // If the answers are refused, the form comes back as it was left.
  state.entries = entries;
  return { path: "answers", receipt: "answers", body: answers };
}
