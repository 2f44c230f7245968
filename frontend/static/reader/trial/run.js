// A stimulus and its response from start to end, through any interruptions.

import { extension } from "../extension.js";
import { listen, sleep } from "../lifetime.js";
import { translate } from "../page.js";
import * as responseTypes from "../responses/index.js";
import { loadStimulus } from "../sync/downloads.js";
import { isAnswered, progress, refreshProgress } from "../sync/progress.js";
import { abandonDraft, report } from "../sync/reports.js";
import { inputCount, listenForNext } from "../ui/input.js";
import * as viewer from "../ui/viewer.js";
import { expose } from "./exposure.js";

// A dark gap comes before each look. It outlasts a double click, or a click aimed at the frame before.
export const GAP_MS = 500;
const GAP_AFTER_TIMEOUT_MS = 800;
// After a pause, the server is asked what happened meanwhile. Offline, the reading goes on without it.
const REFRESH_WAIT_MS = 2000;
// Without a time limit, a frame is covered after this long without input, so that a break does not count as time on it.
const IDLE_MS = 120000;

let gapMs = GAP_MS;

/** Wait out the dark gap that the last frame or question calls for. */
export function waitGap() {
  return sleep(gapMs);
}

/** The time spent on questions, or -1 before them. @param {Draft} draft */
function askedMs({ asking }) {
  return asking?.ms.reduce((/** @type {number} */ sum, ms) => sum + (ms ?? 0), 0) ?? -1;
}

/** @param {Draft} draft */
function ranLongerElsewhere(draft) {
  const other = progress.unfinished;
  if (other?.position !== draft.position) return false;
  return (other.visible_ms - draft.visible_ms || askedMs(other) - askedMs(draft)) > 0;
}

/** Whether the reader or the time limit ended a look, so that nothing of it is left. @param {Ending} ending */
export function isOver(ending) {
  return ending === "next" || ending === "timeout";
}

/** Replace the draft by the server's account of this frame, if that is the longer. @param {Draft} draft */
function adoptLonger(draft) {
  if (!ranLongerElsewhere(draft)) return false;
  abandonDraft(draft);
  Object.assign(draft, { asking: undefined }, JSON.parse(JSON.stringify(progress.unfinished)));
  return true;
}

/**
 * @param {Trial} trial @param {Draft} draft @param {AbortSignal} signal
 * @param {{ save?: () => void, pause?: Pause }} options
 *   `save` is called whenever the draft should be saved, and `pause` is one to begin with.
 * @returns {Promise<{ ended: string, shown: Point, attended: boolean } | null>}
 *   With the response's own fields. Null if another device answered it.
 */
export async function runTrial(trial, draft, signal, { save = () => {}, pause } = {}) {
  const limitMs = (trial.seconds ?? Infinity) * 1000;
  const idleMs = trial.seconds ? Infinity : IDLE_MS;
  if (!trial.seconds) viewer.hideTimer();
  /** @type {Record<string, (parameters: any) => Responder>} */
  const types = { ...responseTypes, ...extension.responses };
  const responder = types[trial.response.type](trial.response);
  const overtaken = () => isAnswered(trial) || ranLongerElsewhere(draft);
  const paused = (/** @type {PauseKind} */ kind) => ({
    kind,
    text: translate(kind === "idle" ? kind : draft.asking ? "paused_question" : "paused", {
      n: Math.max(1, Math.ceil((limitMs - draft.visible_ms) / 1000)),
    }),
  });
  let wasHidden = false;
  listen(document, "visibilitychange", signal, () => (wasHidden = true));

  /** Wait for the reader, and record the interruption. @param {Pause} pause */
  async function resumeAfter({ kind, text }) {
    await viewer.confirm(text);
    const back = Date.now();
    wasHidden = false;
    const refreshed = trial.position && Promise.race([refreshProgress(), sleep(REFRESH_WAIT_MS, signal)]);
    await Promise.all([sleep(GAP_MS), refreshed]);
    adoptLonger(draft);
    viewer.countDown(draft.visible_ms, limitMs);
    responder.draw(draft.events);
    draft.interruptions.push({ kind, t: draft.visible_ms, away_ms: Math.max(0, back - draft.left_at) });
    draft.left_at = Date.now();
    save();
  }

  /** @type {Exposure["takeInput"]} */
  function takeInput(record, finish, signal) {
    responder.listen((action, when) => {
      record(action, when);
      responder.draw(draft.events);
    }, signal);
    listenForNext(finish, signal);
  }

  const gap = sleep(gapMs, signal);
  if (adoptLonger(draft)) pause = pause ?? paused("reopened");
  viewer.countDown(draft.visible_ms, limitMs);
  const media = await (extension.load ?? loadStimulus)(trial, draft);
  if (!media) return null;
  if (!pause && media.isLate) pause = paused("stalled");
  viewer.place(media);
  responder.draw(draft.events);
  await gap;
  while (!isAnswered(trial)) {
    if (adoptLonger(draft)) pause = paused("reopened");
    if (!pause && wasHidden) pause = paused("hidden");
    if (pause) {
      await resumeAfter(pause);
      pause = undefined;
      continue;
    }
    const inputs = inputCount();
    let ended =
      draft.asking?.ended ??
      (await (media.expose ?? expose)({ draft, limitMs, idleMs, takeInput, save, overtaken }));
    const answer = { ...responder.answer(draft.events), ended, shown: viewer.shownSize() };
    if (isOver(ended)) {
      // A clip has been dark for a while already.
      gapMs = ended === "next" || media.expose ? GAP_MS : GAP_AFTER_TIMEOUT_MS;
      ended = (await extension.ask?.({ trial, draft, answer, media, save, overtaken })) ?? ended;
    }
    if (isOver(ended))
      return { ...answer, ...extension.fields?.(trial, draft), attended: inputCount() > inputs };
    if (ended === "overtaken") continue;
    if (trial.position) report(ended === "hidden");
    pause = paused(ended);
  }
  return null;
}
