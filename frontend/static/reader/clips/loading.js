// Clips are fetched ahead, one at a time and within a budget, and shown only when whole.

import { sleep } from "../lifetime.js";
import { config, translate } from "../page.js";
import { skipOpeningPause } from "../steps/trial.js";
import { FAILURES_BEFORE_MESSAGE, QUIET_WAIT_MS } from "../sync/downloads.js";
import { isAnswered, progress, refreshProgress } from "../sync/progress.js";
import { backOff } from "../sync/requests.js";
import { superseded } from "../sync/storage.js";
import { GAP_MS } from "../trial/run.js";
import { confirm, showMessage } from "../ui/viewer.js";
import { playClip } from "./playback.js";
import { openClip } from "./player.js";
import { bytesArrived, downloadClip } from "./ranges.js";
import { mayFetch, tellSize } from "./size.js";

// The clip on screen and the next are held whatever their size. More are held only within this.
const BUDGET_BYTES = 64e6;
// After so long a wait the reader may have looked away, and a clip plays only once.
const LATE_MS = 5000;

/** @type {Presentation[]} */
let queue = [];
/** @type {Set<Presentation>} */
const fetched = new Set();
/** The clip that the reader is waiting for. @type {Clip | null} */
let awaited = null;
let failures = 0;
let bytesAtFailure = 0;

/** @param {Presentation} trial */
export const clipOf = (trial) => /** @type {Clip} */ (trial.stimulus);

/** @param {Presentation} trial */
function isDue({ position = 0, stimulus }) {
  if (!mayFetch() || position > progress.stored + config.lookahead) return false;
  const held = [...fetched].flatMap((one) => one.stimulus.blob ?? []);
  const bytes = held.reduce((sum, blob) => sum + blob.size, stimulus.bytes);
  return stimulus === awaited || held.length < 2 || bytes <= BUDGET_BYTES;
}

/** @param {Presentation[]} trials In the order in which they will be shown. */
export async function prefetchClips(trials) {
  queue = trials;
  while (!superseded.aborted) {
    queue = queue.filter((trial) => !trial.stimulus.blob && !isAnswered(trial));
    // Another device may have answered one while it was on its way.
    for (const one of fetched) if (isAnswered(one)) one.stimulus.blob = null;
    const [trial] = queue;
    if (!trial || !isDue(trial)) {
      await sleep(100);
    } else if ((trial.stimulus.blob = await downloadClip(clipOf(trial)))) {
      fetched.add(trial);
      failures = 0;
    } else {
      bytesAtFailure = bytesArrived(clipOf(trial));
      await refreshProgress();
      await backOff(++failures);
    }
  }
}

/** @param {Clip} clip @param {number} waitedMs */
function explain(clip, waitedMs) {
  const percent = Math.floor((100 * bytesArrived(clip)) / clip.bytes);
  if (failures >= FAILURES_BEFORE_MESSAGE && bytesArrived(clip) <= bytesAtFailure)
    showMessage(translate("not_loading"));
  else if (waitedMs > QUIET_WAIT_MS) showMessage(translate("loading_clip", { percent }));
}

/** @param {Presentation} trial @returns {Promise<Media | null>} */
async function arrival(trial) {
  const clip = (awaited = clipOf(trial));
  const asked = performance.now();
  for (let damaged = 0; !isAnswered(trial); await sleep(30)) {
    if (clip.blob) {
      const media = await openClip(clip.blob, clip);
      if (media) return media;
      clip.blob = null;
      // Fetching it a third time would only spend the reader's data, unless they ask.
      if (++damaged > 1) await confirm(translate("not_playing"));
      queue.unshift(trial);
    }
    explain(clip, performance.now() - asked);
  }
  return null;
}

/** Stands in for `loadStimulus`. @param {Presentation} trial @returns {Promise<Media | null>} Null once another device has answered it. */
export async function loadClip(trial) {
  // The practice is over.
  if (trial.position) for (const one of fetched) if (!one.position) one.stimulus.blob = null;
  await tellSize();
  const asked = performance.now();
  const media = await arrival(trial);
  awaited = null;
  showMessage("");
  const arrivedAt = Date.now();
  const isLate = performance.now() - asked > LATE_MS;

  /** @param {Exposure} exposure */
  async function expose(exposure) {
    const { interruptions, left_at } = /** @type {Draft} */ (exposure.draft);
    // Clear clips rightly get no input, so an answer to "still there?" starts the count again.
    if (interruptions[interruptions.length - 1]?.kind === "idle") skipOpeningPause();
    // Unless the reader has just ended a pause. This is no interruption, since nothing has been seen.
    if (isLate && left_at < arrivedAt) {
      await confirm(translate("clip_ready"));
      await sleep(GAP_MS);
    }
    return playClip(exposure);
  }

  return media && { ...media, expose };
}
