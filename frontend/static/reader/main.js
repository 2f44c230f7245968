// The reader's path, from consent to thanks.

import { calibrate, cardPictures } from "./calibration.js";
import { describe } from "./device.js";
import { enrol } from "./enrol.js";
import { fillIn } from "./forms.js";
import { readFrames } from "./frames.js";
import { forget, memory, superseded } from "./memory.js";
import { catchUp, flush, reconcile, send, settle } from "./outbox.js";
import { config, find, pressed, say, startOver } from "./page.js";
import { fetchAhead } from "./pictures.js";
import { ask, show, showLast } from "./sheets.js";
import * as stage from "./stage.js";
import { leaveStage, newDraft, runTrial } from "./trial.js";

async function declareDevice() {
  return describe((await fillIn("device")).device);
}

/** A browser that this reading has not seen may be another device. */
async function currentSitting() {
  if (!memory.sitting) {
    memory.sitting = await declareDevice();
    send({ path: "sitting", receipt: `sitting-${memory.sitting.key}`, body: memory.sitting });
  }
  return memory.sitting;
}

/** @param {Picture[]} practice @param {Sitting} sitting */
async function prepare(practice, sitting) {
  await ask("instructions");
  do {
    for (const picture of practice) {
      stage.open(say("practice"), true);
      stage.hint(say("practice_hint"));
      await runTrial(picture, newDraft(0), {});
    }
    await leaveStage();
  } while ((await ask("calibration")) === "again");
  await calibrate(describe(sitting.device, sitting.key));
  await ask("ready");
}

/** While this page was on its way, the one before it may have stored more, and let go of it. */
async function currentProgress() {
  if (!config.progress) return enrol();
  return (memory.draft || memory.outbox.length ? await catchUp() : null) ?? config.progress;
}

async function takeReading() {
  const progress = await currentProgress();
  find("#withdraw").hidden = false;
  const { calibrated, position } = reconcile(progress);
  flush();
  const frames = progress.frameBytes.map((bytes, index) => ({
    url: `frames/${index + 1}`,
    bytes,
    position: index + 1,
  }));
  if (position <= frames.length) {
    const practice = progress.practiceBytes.map((bytes, index) => ({
      url: `practice/${index}`,
      bytes,
      practice: index,
    }));
    fetchAhead([...(calibrated ? [] : [...practice, ...cardPictures]), ...frames.slice(position - 1)]);
    const sitting = await currentSitting();
    if (!calibrated) await prepare(practice, sitting);
    await readFrames(frames, position, sitting.device, calibrated);
    await leaveStage();
  }
  if (
    find("#after") &&
    !progress.answeredAfter &&
    !memory.outbox.some((letter) => letter.path === "answers")
  ) {
    send({ path: "answers", receipt: "answers", body: (await fillIn("after")).answers });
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
