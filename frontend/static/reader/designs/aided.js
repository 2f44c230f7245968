// A frame or clip with its prompts. They are one element, so neither can be painted without the other.

import { sleep } from "../lifetime.js";
import { config } from "../page.js";
import { isAnswered } from "../sync/progress.js";
import { backOff, getJson } from "../sync/requests.js";
import { viewer } from "../ui/viewer.js";
import { explainWait, onceStored } from "./fetching.js";
import { drawPrompts } from "./prompts.js";

// After so long a wait for a second look or a clip, the reader may have looked away.
const LATE_MS = 5000;

/** @typedef {import("./loading.js").Kind} Kind */

/** @param {Trial} trial */
const sourceOf = (trial) => /** @type {NonNullable<Trial["prompts"]>} */ (trial.prompts);

/** @param {Trial} trial */
async function fetchPrompts(trial) {
  const source = sourceOf(trial);
  const after = Math.max(source.after, (trial.position ?? 0) - config.lookahead);
  source.reply = await onceStored(trial, after, () => getJson(source.url, "digest"));
}

/** Each is fetched as soon as the server will give it. @param {Trial[]} trials In the order of showing. */
export async function prefetchPrompts(trials) {
  for (const trial of trials) await fetchPrompts(trial);
}

/** @param {Trial} trial */
async function arrived(trial) {
  while (!sourceOf(trial).reply && !isAnswered(trial)) await sleep(30);
  return sourceOf(trial).reply;
}

/** @type {Kind["overlay"]} */
export async function overlayFrame(media, prompts) {
  const layer = await drawPrompts(prompts, media.width, media.height);
  if (!layer) return null;
  viewer.dataset.prompts = layer.firstChild ? "some" : "none";
  const element = Object.assign(document.createElement("div"), { className: "aided" });
  element.append(media.element, layer);
  return { ...media, element };
}

/** @param {Trial} trial @param {Draft} draft @param {Kind} kind @returns {Promise<Media | null>} Null once another device has answered it. */
export async function loadAided(trial, draft, { load, overlay }) {
  const media = await load(trial);
  const asked = Date.now();
  for (let damaged = 1; media; damaged++) {
    const prompts = await explainWait(arrived(trial), trial.secondLook ? "awaiting_prompts" : "not_loading");
    if (!prompts) break;
    const aided = await overlay(media, prompts);
    if (aided) {
      if (!draft.visible_ms)
        draft.events = (prompts.kept ?? []).map(([x, y, video_frame]) => ({
          type: "kept",
          x,
          y,
          video_frame,
          t: 0,
        }));
      return { ...aided, isLate: Boolean(trial.secondLook || media.expose) && Date.now() - asked > LATE_MS };
    }
    sourceOf(trial).reply = null;
    backOff(damaged).then(() => fetchPrompts(trial));
  }
  media?.release();
  return null;
}
