// Stimuli are fetched ahead, one request at a time, and shown only when whole and decoded.

import { sleep } from "../lifetime.js";
import { config, translate } from "../page.js";
import * as stimulusTypes from "../stimuli/index.js";
import { showMessage } from "../ui/viewer.js";
import { isAnswered, progress, refreshProgress } from "./progress.js";
import { backOff, download } from "./requests.js";
import { superseded } from "./storage.js";

export const QUIET_WAIT_MS = 700;
export const FAILURES_BEFORE_MESSAGE = 3;
// While frames arrive this fast, a request asks for several, which spares the server in a full hall.
// A slow link takes them singly, so that none waits for another and a break loses only one.
const FAST_MS = 400;
const SMALLEST_BATCH = 4;
const LARGEST_BATCH = 8;

/** @type {Presentation[]} */
let queue = [];
let failures = 0;

/** A frame may have been answered elsewhere, or blanked since the page loaded. */
async function refreshLengths() {
  const known = await refreshProgress();
  for (const { stimulus, position, practice } of queue) {
    if (position) stimulus.bytes = known?.frameBytes[position - 1] ?? stimulus.bytes;
    else if (practice !== undefined) stimulus.bytes = known?.practiceBytes[practice] ?? stimulus.bytes;
  }
}

/** The trials to fetch with the next request: none while they are too far ahead. @param {boolean} isFast */
function nextBatch(isFast) {
  const first = queue[0]?.position ?? NaN;
  const run = queue.slice(0, LARGEST_BATCH).filter((trial, index) => trial.position === first + index);
  const [wanted, fewest] =
    isFast && run.length >= SMALLEST_BATCH ? [run, SMALLEST_BATCH] : [queue.slice(0, 1), 1];
  const inTurn = wanted.filter(({ position = 0 }) => position <= progress.stored + config.lookahead);
  return inTurn.length >= fewest ? inTurn : [];
}

/** @param {Presentation[]} trials In the order in which they will be shown. */
export async function prefetch(trials) {
  queue = trials;
  let isFast = false;
  while (!superseded.aborted) {
    queue = queue.filter((trial) => !trial.stimulus.blob && !isAnswered(trial));
    const batch = nextBatch(isFast);
    if (!batch.length) {
      await sleep(200);
      continue;
    }
    const [{ stimulus, position, practice }] = batch;
    const url = batch.length > 1 ? `${stimulus.url}-${batch[batch.length - 1].position}` : stimulus.url;
    const began = Date.now();
    const files = await download(
      url,
      batch.map((trial) => trial.stimulus.bytes),
    );
    isFast = Boolean(files && position) && Date.now() - began < FAST_MS * batch.length;
    if (files) {
      batch.forEach((trial, index) => (trial.stimulus.blob = files[index]));
      failures = 0;
    } else {
      if (position || practice !== undefined) await refreshLengths();
      await backOff(++failures);
    }
  }
}

/** Resolves with the decoded stimulus, or with null once another device has answered it. @param {Presentation} trial */
export async function loadStimulus(trial) {
  const { stimulus } = trial;
  const decode = /** @type {Record<string, StimulusType>} */ (stimulusTypes)[stimulus.type];
  const asked = performance.now();
  for (let damaged = 0; !isAnswered(trial); await sleep(30)) {
    if (stimulus.blob) {
      const media = await decode(stimulus.blob);
      if (media) {
        showMessage("");
        return media;
      }
      stimulus.blob = null;
      await backOff(++damaged);
      queue.unshift(trial);
    }
    if (failures + damaged >= FAILURES_BEFORE_MESSAGE) showMessage(translate("not_loading"));
    else if (performance.now() - asked > QUIET_WAIT_MS) showMessage(translate("loading"));
  }
  return null;
}
