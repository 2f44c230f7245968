// Covers a picture that has frozen. It is an animation, since those run on while the page's script cannot.

import { frame } from "../ui/viewer.js";

// It is put off this much further than asked, so that not every video frame has to.
const SLACK_MS = 100;

/** It is there until the signal aborts. @param {AbortSignal} signal */
export function hangCurtain(signal) {
  const curtain = frame.appendChild(Object.assign(document.createElement("div"), { className: "curtain" }));
  signal.addEventListener("abort", () => curtain.remove());
  /** @type {Animation | undefined} */
  let closing;
  let closesAt = 0;

  function close() {
    closing?.cancel();
    closesAt = 0;
  }

  /** @param {number} ms */
  function openFor(ms) {
    const early = closesAt - performance.now() - ms;
    if (early >= 0 && early <= SLACK_MS) return;
    close();
    const duration = ms + SLACK_MS;
    closing = curtain.animate({ opacity: [0, 0, 1], offset: [0, 0.99, 1] }, { duration, fill: "forwards" });
    closesAt = performance.now() + duration;
  }

  return { close, openFor };
}
