// Images are fetched ahead, one at a time, and shown only when whole and decoded.

import { superseded } from "./memory.js";
import { catchUp, stored } from "./outbox.js";
import { config, say, sleep } from "./page.js";
import { backOff, download } from "./server.js";
import * as stage from "./stage.js";

const QUIET_WAIT_MS = 700;
const FAILURES_BEFORE_MESSAGE = 3;

/** @type {Picture[]} */
let wanted = [];
let failures = 0;

/** @param {Picture} picture */
function answered(picture) {
  return (picture.position ?? Infinity) <= stored;
}

/** A frame may have been answered elsewhere, or blanked since the page loaded. @param {Picture} picture */
async function refresh(picture) {
  const { position, practice } = picture;
  if (position) picture.bytes = (await catchUp())?.frameBytes[position - 1] ?? picture.bytes;
  else if (practice !== undefined)
    picture.bytes = (await catchUp())?.practiceBytes[practice] ?? picture.bytes;
}

/** @param {Picture[]} pictures In the order in which they will be shown. */
export async function fetchAhead(pictures) {
  wanted = [...pictures];
  while (!superseded.aborted) {
    wanted = wanted.filter((picture) => !picture.blob && !answered(picture));
    const [picture] = wanted;
    if (!picture || (picture.position ?? 0) > stored + config.lookahead) {
      await sleep(200);
      continue;
    }
    picture.blob = (await download(picture)) ?? undefined;
    if (picture.blob) failures = 0;
    else {
      await refresh(picture);
      await backOff(++failures);
    }
  }
}

/** @param {Blob} blob */
async function decode(blob) {
  const image = new Image();
  image.alt = "";
  // A browser may drop the decoded pixels during a pause. It must not then start with an empty box.
  image.decoding = "sync";
  image.src = URL.createObjectURL(blob);
  try {
    await image.decode();
    return image;
  } catch {
    URL.revokeObjectURL(image.src);
    return null;
  }
}

/** Resolves with the image, or with null once another device has answered it. @param {Picture} picture */
export async function obtain(picture) {
  const asked = performance.now();
  for (let damaged = 0; !answered(picture); await sleep(30)) {
    if (picture.blob) {
      const image = await decode(picture.blob);
      if (image) {
        stage.tell("");
        return image;
      }
      picture.blob = undefined;
      await backOff(++damaged);
      wanted.unshift(picture);
    }
    if (failures + damaged >= FAILURES_BEFORE_MESSAGE) stage.tell(say("not_loading"));
    else if (performance.now() - asked > QUIET_WAIT_MS) stage.tell(say("loading"));
  }
  return null;
}
