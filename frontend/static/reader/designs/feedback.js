// After a teaching frame or clip: the outlines, what the reader found and the explanation. It has no time limit.

import { listen } from "../lifetime.js";
import { config, find, translate } from "../page.js";
import { skipOpeningPause } from "../steps/trial.js";
import { image } from "../stimuli/image.js";
import { refreshProgress } from "../sync/progress.js";
import { getJson, request, versioned } from "../sync/requests.js";
import { saveState, state } from "../sync/storage.js";
import { waitGap } from "../trial/run.js";
import { listenForNext } from "../ui/input.js";
import * as viewer from "../ui/viewer.js";
import { comesNext } from "./between.js";
import { explainWait, onceStored } from "./fetching.js";
import { addMark, addShape, resetDrawing } from "./svg.js";

/** @typedef {{ position: number, answered: number, url: string, image: string, clip: Clip }} FeedbackStep */
/**
 * @typedef {object} Feedback `found` is null where no points were asked for.
 * @property {{ found: boolean | null, outline: Point[][], spans: number[][] }[]} lesions A clip's have only spans.
 * @property {Record<number, [number, string][]>} outlines A clip's, by video frame: a lesion's number and path.
 * @property {(Place & { hit: boolean, alarm?: boolean })[]} points On a clip, several can be one alarm.
 * @property {{ truth: string, given: string | null, right: boolean } | null} diagnosis
 * @property {string} explanation
 */
/**
 * @typedef {object} Picture What differs between frames and clips.
 * @property {(step: FeedbackStep, kept?: Stimulus) => Promise<Media | null>} load
 * @property {(reply: Feedback, media: Media, signal: AbortSignal) => void} draw
 */

export const panel = find("#feedback");

/** @type {{ position?: number, stimulus?: Stimulus }} */
let last = {};

/** Spares a second download. @param {Trial} trial */
export function keepForFeedback({ position, stimulus }) {
  last = { position, stimulus: { ...stimulus } };
}

/** @param {FeedbackStep} step @param {Picture} picture @returns {Promise<{ reply: Feedback, media: Media } | null>} */
async function load(step, picture) {
  const reply = await getJson(versioned(`${step.url}?lang=${config.language}`, config.version), "lesions");
  if (!reply) return null;
  const media = await picture.load(step, last.position === step.answered ? last.stimulus : undefined);
  return media && { reply, media };
}

/** @param {boolean | null} found */
export const kindOf = (found) => (found === null ? "outlined" : found ? "found" : "missed");

/** @param {Element} svg @param {string} d @param {boolean | null} found */
export function addOutline(svg, d, found) {
  for (const kind of ["edge", kindOf(found)]) addShape(svg, "path", { d, class: kind });
}

/** @param {Element} svg @param {Media} media @param {Feedback["points"]} points */
export function addJudgedMarks(svg, media, points) {
  for (const { x, y, hit } of points)
    for (const kind of ["edge", hit ? "hit" : "stray"]) addMark(svg, media, [x, y], kind);
}

/** @type {Picture} */
export const stillFrame = {
  async load(step, kept) {
    const parts = kept?.blob ? [kept.blob] : await request(step.image, (_, body) => body());
    return parts && image(new Blob(parts, { type: "image/jpeg" }));
  },
  draw({ lesions, points }, media) {
    const svg = find("svg", panel);
    const { width, height, element } = media;
    resetDrawing(svg, media);
    addShape(svg, "image", { width, height, href: /** @type {HTMLImageElement} */ (element).src });
    for (const { found, outline } of lesions)
      addOutline(svg, outline.map((ring) => `M${ring.join(" ")}Z`).join(""), found);
    addJudgedMarks(svg, media, points);
  },
};

/** @param {Feedback} reply @returns {[string, string][]} Each line's kind and words. */
function summary({ lesions, points, diagnosis }) {
  const strays = points.filter(({ hit, alarm = !hit }) => alarm);
  const kinds = [...lesions.map(({ found }) => kindOf(found)), ...strays.map(() => "stray")];
  /** @type {[string, string][]} */
  const lines = panel.dataset.lesions && !lesions.length ? [["", translate("no_lesion")]] : [];
  for (const kind of ["found", "missed", "outlined", "stray"]) {
    const n = kinds.filter((one) => one === kind).length;
    if (n) lines.push([kind, translate(kind, { n })]);
  }
  if (diagnosis) {
    const { truth, given, right } = diagnosis;
    lines.push([
      "",
      translate(right ? "right" : given ? "wrong" : "unanswered", { truth, given: given ?? "" }),
    ]);
  }
  return lines;
}

/** @param {Picture} picture @returns {StepType<FeedbackStep>} */
export function feedbackOn(picture) {
  return (step, signal, start) => feedback(picture, step, signal, start);
}

/** @param {Picture} picture @param {FeedbackStep} step @param {AbortSignal} signal @param {Start} start */
async function feedback(picture, step, signal, start) {
  // The last one before a wait must not greet every later visit.
  const hasWaited = config.reading?.timeline.some((one) => one.afterWait && one.position === step.position);
  if ((start.finished || hasWaited) && state.feedback !== step.answered) return;
  if (!comesNext(step.position)) return;
  state.feedback = step.answered;
  saveState();
  listen(document, "visibilitychange", signal, () => document.hidden || refreshProgress());
  viewer.open(translate("feedback"), true);
  viewer.viewer.classList.add("teaching", "untimed");
  const loading = explainWait(
    onceStored(step, step.answered, () => load(step, picture)),
    "awaiting_feedback",
  );
  const [loaded] = await Promise.all([loading, waitGap()]);
  if (loaded) {
    const { reply, media } = loaded;
    const items = summary(reply).map(([className, textContent]) =>
      Object.assign(document.createElement("li"), { className, textContent }),
    );
    find("ul", panel).replaceChildren(...items);
    find("p", panel).textContent = reply.explanation;
    panel.hidden = false;
    picture.draw(reply, media, signal);
    find(".words", panel).scrollTop = 0;
    await new Promise((resolve) => listenForNext(() => resolve(null), signal));
    // Another device may have gone on meanwhile. A late reply ends the frame that it concerns.
    refreshProgress();
    panel.hidden = true;
    media.release();
    skipOpeningPause();
  }
  state.feedback = undefined;
  saveState();
  viewer.viewer.classList.remove("teaching", "untimed");
}
