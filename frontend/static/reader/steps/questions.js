// The questions after the frames, if the page has any.

import { find } from "../page.js";
import { countWaiting } from "../sync/outbox.js";
import { progress } from "../sync/progress.js";
import { fillIn } from "../ui/forms.js";

/** @type {StepType<{ ruledOut?: string[] }>} */
export async function questions({ ruledOut }) {
  if (!find("#after") || progress.answeredAfter || countWaiting("answers")) return;
  return { path: "answers", receipt: "answers", body: (await fillIn("after", ruledOut)).answers };
}
