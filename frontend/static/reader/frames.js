// The study's frames, in this reader's order.

import { memory, remember, superseded } from "./memory.js";
import { send, stored } from "./outbox.js";
import { say } from "./page.js";
import { mention } from "./server.js";
import * as stage from "./stage.js";
import { newDraft, runTrial } from "./trial.js";

const TIMEOUTS_BEFORE_ASKING = 3;

/**
 * @param {Picture[]} pictures @param {number} first The position to begin at.
 * @param {string} device @param {boolean} returning
 */
export async function readFrames(pictures, first, device, returning) {
  const total = pictures.length;
  let unattended = 0;
  for (let position = first; position <= total; position = Math.max(position, stored) + 1) {
    const draft = memory.draft?.position === position ? memory.draft : newDraft(position);
    memory.draft = draft;
    /** @type {{ kind: Pause, text: string } | null} */
    let pause = null;
    if (returning && position === first)
      pause = { kind: "reopened", text: say("resume_at", { n: position, total }) };
    if (unattended >= TIMEOUTS_BEFORE_ASKING) pause = { kind: "idle", text: say("idle") };
    const onPause = () => superseded.aborted || mention("unfinished", draft);
    stage.open(say("count", { n: position, total }), true);
    const result = await runTrial(pictures[position - 1], draft, { keep: remember, onPause, pause });
    pictures[position - 1].blob = undefined;
    if (!result) continue;
    const { attended, ...answer } = result;
    unattended = answer.ended === "timeout" && !attended ? unattended + 1 : 0;
    const { events, interruptions, visible_ms } = draft;
    memory.draft = undefined;
    send({
      path: "trial",
      receipt: `trial-${position}`,
      position,
      body: { position, device, events, interruptions, visible_ms, ...answer },
    });
  }
}
