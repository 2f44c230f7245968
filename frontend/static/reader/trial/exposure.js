// One unbroken look at a frame or a question. The clock runs only while it is on screen.

import { listen } from "../lifetime.js";
import { superseded } from "../sync/storage.js";
import { inputCount } from "../ui/input.js";
import * as viewer from "../ui/viewer.js";

// Longer than this without a repaint, and the device was asleep.
const STALL_MS = 2000;
const SAVE_EVERY_MS = 100;

/** @returns {Promise<number>} */
function repaint() {
  return new Promise(requestAnimationFrame);
}

/**
 * Show the placed frame for the time that the draft has left, and add to the draft what happens.
 * @param {Exposure} exposure @returns {Promise<Ending>}
 */
export function expose({
  draft,
  limitMs,
  idleMs = Infinity,
  takeInput,
  save,
  overtaken,
  reveal = viewer.reveal,
}) {
  const over = new AbortController();
  const { signal } = over;
  let zero = NaN;

  /** Visible time never runs backwards. @param {number} now */
  function advance(now) {
    if (now - zero > draft.visible_ms) draft.visible_ms = Math.round((now - zero) * 10) / 10;
    draft.left_at = Date.now();
  }

  return new Promise((resolve) => {
    let tick = NaN;

    /** Input that arrives after a sleep, before the next repaint, must not count the sleep. */
    const now = () => (performance.now() - tick > STALL_MS ? tick : performance.now());

    /** @param {Ending} how @param {number} when */
    function end(how, when) {
      if (signal.aborted) return;
      over.abort();
      reveal(false);
      advance(when);
      save();
      resolve(how);
    }

    /** @param {Action} action */
    function record(action, when = now()) {
      advance(now());
      const earliest = draft.events[draft.events.length - 1]?.t ?? 0;
      const t = Math.min(Math.max(Math.round((when - zero) * 10) / 10, earliest), draft.visible_ms);
      draft.events.push({ ...action, t });
      save();
    }

    async function run() {
      await repaint();
      if (signal.aborted) return;
      reveal(true);
      // What one repaint changes is on screen when the next begins: for showing and for hiding.
      tick = await repaint();
      zero = tick - draft.visible_ms;
      takeInput(record, () => end("next", now()), signal);
      const gaps = [];
      let [inputs, activeAt] = [inputCount(), tick];
      for (let savedAt = tick; !signal.aborted;) {
        const time = await repaint();
        if (signal.aborted) return;
        if (time - tick > STALL_MS) return end("stalled", tick);
        if (overtaken()) return end("overtaken", time);
        if (inputCount() > inputs) [inputs, activeAt] = [inputCount(), time];
        if (time - activeAt > idleMs) return end("idle", time);
        gaps.push(time - tick);
        tick = time;
        // The median, because one late repaint says nothing about the next.
        const recent = gaps.slice(-9).sort((a, b) => a - b);
        const interval = Math.min(recent[recent.length >> 1], 100);
        if (tick + 1.5 * interval - zero >= limitMs) return end("timeout", tick + interval);
        advance(tick);
        viewer.countDown(draft.visible_ms, limitMs);
        if (tick - savedAt >= SAVE_EVERY_MS) {
          savedAt = tick;
          save();
        }
      }
    }

    const hide = () => end("hidden", now());
    listen(document, "visibilitychange", signal, hide);
    listen(window, "pagehide", signal, hide);
    listen(superseded, "abort", signal, hide);
    if (document.hidden || superseded.aborted) end("hidden", NaN);
    else if (draft.visible_ms >= limitMs) end("timeout", NaN);
    else run();
  });
}
