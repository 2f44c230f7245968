// The reader's path, from consent to thanks.

import { calibrate, cardPictures } from "./calibration.js";
import { describe, suggestDevice } from "./device.js";
import { readFrames } from "./frames.js";
import { forget, memory, remember, superseded } from "./memory.js";
import { flush, reconcile, send, settle } from "./outbox.js";
import { config, find, pressed, say, startOver } from "./page.js";
import { fetchAhead } from "./pictures.js";
import { backOff, post } from "./server.js";
import { ask, fillIn, report, show, showLast } from "./sheets.js";
import * as stage from "./stage.js";
import { newDraft, runTrial } from "./trial.js";

/** Consent and questions. Nobody is counted before both are given. @returns {Promise<Progress>} */
async function enrol() {
  await ask("welcome");
  const form = await fillIn("questions", suggestDevice());
  find("#questions button").toggleAttribute("disabled", true);
  Object.assign(memory, { sitting: describe(String(form.get("device"))), outbox: [], draft: undefined });
  remember();
  const body = { consent: true, experience: form.get("experience"), sitting: memory.sitting };
  for (let failures = 1; ; failures++) {
    const reply = await post("start", body, "start");
    if (reply) return reply.refused ? startOver() : reply;
    report("questions", say("offline"));
    await backOff(failures);
  }
}

async function declareDevice() {
  return describe(String((await fillIn("device", suggestDevice())).get("device")));
}

/** A browser that this reading has not seen may be another device. */
async function currentSitting() {
  if (!memory.sitting) {
    memory.sitting = await declareDevice();
    send({ path: "sitting", receipt: `sitting-${memory.sitting.key}`, body: memory.sitting });
  }
  return memory.sitting;
}

/** @param {Picture} practice @param {Sitting} sitting */
async function prepare(practice, sitting) {
  await ask("instructions");
  do {
    stage.open(say("practice"), true);
    stage.hint(say("practice_hint"));
    await runTrial(practice, newDraft(0), {});
  } while ((await ask("calibration")) === "again");
  await calibrate(describe(sitting.device, sitting.key));
  await ask("ready");
}

async function takeReading() {
  const progress = config.progress ?? (await enrol());
  const { calibrated, position } = reconcile(progress);
  flush();
  const frames = progress.frameBytes.map((bytes, index) => ({
    url: `frames/${index + 1}`,
    bytes,
    position: index + 1,
  }));
  if (position <= frames.length) {
    const practice = { url: "practice", bytes: config.practiceBytes };
    fetchAhead([...(calibrated ? [] : [practice, ...cardPictures]), ...frames.slice(position - 1)]);
    const sitting = await currentSitting();
    if (!calibrated) await prepare(practice, sitting);
    await readFrames(frames, position, progress, sitting.device, calibrated);
  }
  await settle();
  forget();
  show("thanks");
}

async function calibrateAlone() {
  flush();
  fetchAhead(cardPictures);
  await calibrate(await declareDevice());
  await settle();
  forget();
  await ask("thanks");
  startOver();
}

superseded.addEventListener("abort", () => pressed(showLast("elsewhere")).then(startOver));
// A page that comes back from the browser's history may be far behind.
addEventListener("pageshow", (event) => event.persisted && startOver());
if (config.calibrationOnly) calibrateAlone();
else takeReading();
