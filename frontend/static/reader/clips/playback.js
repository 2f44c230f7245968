// One unbroken run of a clip, from the first video frame that the reader has not seen. Its clock is the video's.

import { listen, repeat, sleep } from "../lifetime.js";
import { translate } from "../page.js";
import { report } from "../sync/reports.js";
import { superseded } from "../sync/storage.js";
import { LONG_PRESS_MS } from "../ui/input.js";
import * as viewer from "../ui/viewer.js";
import { stayAwake } from "./awake.js";
import { hangCurtain } from "./curtain.js";
import * as player from "./player.js";
import { forgetShown, frameOnScreen, noteShown } from "./screen.js";
import { frameAt } from "./timing.js";

// A stall is a picture that stays this much too long, or a jump over this much video. Less is dropped frames.
const FROZEN_MS = 300;
const JUMP_MS = 200;
// After so long without a new picture, the reader may have looked away, and is asked to go on.
const GIVE_UP_MS = 2000;
const START_WAIT_MS = 5000;
const HALF_A_REPAINT_MS = 8;
// On a busy device, a press from before the end can reach the page after it.
const LATE_PRESS_MS = 500;
const LATE_PRESS_STEPS = 5;
const SAVE_EVERY_MS = 100;
// A device that dies says nothing, so this bounds what the next one shows again.
const REPORT_EVERY_MS = 10000;

// Runs in a row that showed nothing.
let failures = 0;

/** Returns a wait for the lift of a finger that is down, whose point would otherwise be lost. @param {AbortSignal} signal */
function watchFingers(signal) {
  let lifted = Promise.resolve();
  let lift = () => {};
  listen(window, "pointerdown", signal, (/** @type {PointerEvent} */ { pointerType }) => {
    lift();
    if (pointerType !== "mouse") lifted = new Promise((resolve) => (lift = resolve));
  });
  for (const type of ["pointerup", "pointercancel"]) listen(window, type, signal, () => lift());
  return () => Promise.race([lifted, sleep(LONG_PRESS_MS, signal)]);
}

/** In steps, so that a page that freezes does not use the wait up while a press is held back. */
async function waitForLatePress() {
  for (let step = 0; step < LATE_PRESS_STEPS; step++) await sleep(LATE_PRESS_MS / LATE_PRESS_STEPS);
}

/** Stands in for `expose`. `visible_ms` is the end of the last video frame shown. @param {Exposure} exposure @returns {Promise<Ending>} */
export function playClip({ draft, limitMs, takeInput, save, overtaken }) {
  const starts = player.clipStarts();
  const length = starts.length - 1;
  const ms = (/** @type {number} */ videoFrame) => Math.round(starts[videoFrame] * 1e4) / 10;
  const playback = (draft.playback = draft.playback ?? { stalls: 0, shown: 0, dropped: 0 });
  const [running, listening] = [new AbortController(), new AbortController()];
  const { signal } = running;
  const curtain = hangCurtain(signal);
  let unseen = draft.visible_ms >= ms(length) ? length : frameAt(starts, draft.visible_ms / 1000);
  let fingersLifted = () => Promise.resolve();
  let isSeeking = true;
  let hasBegun = false;
  let endedAt = Infinity;
  // When the picture on screen should give way to the next.
  let dueAt = performance.now() + START_WAIT_MS - GIVE_UP_MS;
  // Whether the wait for the next picture has been counted as a stall, or is no stall.
  let isCounted = true;

  /** @param {Action} action */
  function record(action, when = performance.now()) {
    const onScreen = frameOnScreen(when);
    if (onScreen === undefined || when > endedAt) return;
    const t = Math.max(ms(onScreen), draft.events[draft.events.length - 1]?.t ?? 0);
    draft.events.push(action.type === "click" ? { ...action, video_frame: onScreen, t } : { ...action, t });
    save();
  }

  function countStall() {
    if (!isCounted) playback.stalls++;
    isCounted = true;
  }

  /** @param {number} videoFrame The first that is still to come. */
  function advanceTo(videoFrame) {
    unseen = videoFrame;
    draft.visible_ms = ms(unseen);
    draft.left_at = Date.now();
    viewer.countDown(draft.visible_ms, limitMs);
  }

  return new Promise((resolve) => {
    /** @param {Ending} how */
    async function end(how) {
      if (signal.aborted) return;
      running.abort();
      player.pause();
      viewer.reveal(false);
      endedAt = performance.now();
      save();
      // A phone that is put away stops its timers, and the answer must not wait for them.
      const left = new Promise((done) => listen(document, "visibilitychange", listening.signal, done));
      if (hasBegun && how !== "hidden") await Promise.race([waitForLatePress().then(fingersLifted), left]);
      listening.abort();
      resolve(how);
    }

    function giveUp() {
      countStall();
      if (!hasBegun && ++failures > 1) viewer.showHint(translate("not_playing"), true);
      end("stalled");
      if (!hasBegun || player.video.error) player.recover();
    }

    async function playFromUnseen() {
      isSeeking = true;
      curtain.close();
      await player.seek(unseen);
      if (signal.aborted) return;
      isSeeking = false;
      if (player.play()) present(player.currentFrame());
      else giveUp();
    }

    function begin() {
      hasBegun = true;
      if (failures) viewer.showHint("");
      failures = 0;
      viewer.reveal(true);
      takeInput(record, () => {}, listening.signal);
      fingersLifted = watchFingers(listening.signal);
    }

    /** Called in the repaint that would show it, so what it covers is never seen. @param {number} videoFrame */
    function present(videoFrame) {
      if (isSeeking || videoFrame === unseen - 1) return;
      if (videoFrame < unseen) return curtain.close();
      const late = performance.now() - dueAt;
      if (late > GIVE_UP_MS) return giveUp();
      const hasJumped = ms(videoFrame) - ms(unseen) > JUMP_MS;
      if (hasJumped || late > FROZEN_MS) countStall();
      if (hasJumped) return void playFromUnseen();
      if (!hasBegun) begin();
      const duration = ms(videoFrame + 1) - ms(videoFrame);
      [dueAt, isCounted] = [performance.now() + duration, false];
      curtain.openFor(duration + FROZEN_MS);
      noteShown(videoFrame);
      playback.shown++;
      playback.dropped += videoFrame - unseen;
      advanceTo(videoFrame + 1);
    }

    function watch() {
      if (signal.aborted) return;
      requestAnimationFrame(watch);
      const late = performance.now() - dueAt;
      if (overtaken()) return end("overtaken");
      if (unseen === length) return late > -HALF_A_REPAINT_MS && end("timeout");
      if (late > GIVE_UP_MS) return giveUp();
      if (isSeeking || !hasBegun || !player.hasEnded() || late < JUMP_MS) return;
      // The video is over, and its last frames never came.
      if (ms(length) - ms(unseen) > JUMP_MS) return (countStall(), playFromUnseen());
      playback.dropped += length - unseen;
      advanceTo(length);
    }

    const hide = () => end("hidden");
    listen(document, "visibilitychange", signal, hide);
    listen(window, "pagehide", signal, hide);
    listen(superseded, "abort", signal, hide);
    if (document.hidden || superseded.aborted) return hide();
    if (unseen === length) return end("timeout");
    stayAwake(signal);
    forgetShown();
    player.onFrame(present, signal);
    repeat(SAVE_EVERY_MS, signal, save);
    repeat(REPORT_EVERY_MS, signal, () => draft.position && report());
    playFromUnseen();
    watch();
  });
}
