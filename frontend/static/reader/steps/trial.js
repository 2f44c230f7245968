// One of the study's frames. Its draft is saved as it runs, and its answer is the step's result.

import { changeBookmark } from "../bookmarks.js";
import { translate } from "../page.js";
import { isAnswered } from "../sync/progress.js";
import { abandonDraft, newDraft, trackDraft } from "../sync/reports.js";
import { saveState, state } from "../sync/storage.js";
import { runTrial } from "../trial/run.js";
import * as viewer from "../ui/viewer.js";

/** @typedef {Trial & { position: number, number?: number, total: number }} StudyTrial */

const TIMEOUTS_BEFORE_ASKING = 3;

// Time-outs in a row without any input.
let unattended = 0;
// Whether a frame has been under way on this page. News from another device can skip the first.
let begun = false;

function save() {
  begun = true;
  saveState();
}

/** The reader has just asked for the next frame, so it needs no pause before it. */
export function skipOpeningPause() {
  begun = true;
  unattended = 0;
}

/** @param {{ n: number, total: number }} count @param {Start} start @returns {Pause | undefined} */
function openingPause(count, start) {
  if (unattended >= TIMEOUTS_BEFORE_ASKING) return { kind: "idle", text: translate("idle") };
  if (start.calibrated && !begun) return { kind: "reopened", text: translate("resume_at", count) };
}

/** @type {StepType<StudyTrial>} */
export async function trial(step, signal, start) {
  const { position, number: n = position, total } = step;
  const draft = state.draft?.position === position ? state.draft : newDraft(position);
  let outcome = null;
  if (!isAnswered(step)) {
    state.draft = draft;
    trackDraft(draft);
    changeBookmark((old) => ({ ...old, position: n, total, opensAt: undefined }));
    viewer.open(translate("count", { n, total }), true);
    outcome = await runTrial(step, draft, signal, { save, pause: openingPause({ n, total }, start) });
  }
  if (!step.shownAgain) step.stimulus.blob = null;
  state.draft = undefined;
  trackDraft(null);
  if (!outcome) return abandonDraft(draft);
  const { attended, ...answer } = outcome;
  unattended = answer.ended === "timeout" && !attended ? unattended + 1 : 0;
  const { key, device } = /** @type {Browser} */ (state.browser);
  const { events, interruptions, visible_ms } = draft;
  const local_hour = new Date().getHours();
  return {
    path: "trial",
    receipt: `trial-${position}`,
    position,
    body: { position, sitting: key, device, events, interruptions, visible_ms, local_hour, ...answer },
  };
}
