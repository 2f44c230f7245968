// A teaching clip again, with its outlines and the reader's marks. It repeats, and can be paused and searched.

import * as player from "../../clips/player.js";
import { recentMarks } from "../../clips/points.js";
import { downloadClip } from "../../clips/ranges.js";
import { listen, repeat } from "../../lifetime.js";
import { find, translate } from "../../page.js";
import { addJudgedMarks, addOutline, kindOf, panel } from "../feedback.js";
import { addShape, resetDrawing } from "../svg.js";

/** @typedef {import("../feedback.js").Feedback} Feedback */

const WATCH_EVERY_MS = 100;

const room = find(".room", panel);
const stage = find(".stage", panel);
const drawing = find("svg", stage);
const toggle = find("button", panel);
const slider = /** @type {HTMLInputElement} */ (find("input", panel));

/** @type {{ width: number, height: number }} */
let shape = { width: 16, height: 9 };

function fit() {
  const scale = Math.min(room.clientWidth / shape.width, room.clientHeight / shape.height);
  Object.assign(stage.style, { width: `${scale * shape.width}px`, height: `${scale * shape.height}px` });
}

new ResizeObserver(fit).observe(room);
// Enter and the space bar otherwise mean Next.
toggle.addEventListener("keydown", (event) => event.stopPropagation());

/** Under the slider: a bar for each lesion while it is visible, and a tick for each mark. @param {Feedback} reply @param {number} length */
function drawBars({ lesions, points }, length) {
  const bars = find(".bars", panel);
  const rows = Math.max(lesions.length, 1);
  resetDrawing(bars, { width: length, height: rows });
  for (const [row, { found, spans }] of lesions.entries()) {
    const d = spans.map(([first, last]) => `M${first} ${row + 0.5}H${last + 1}`).join("");
    addShape(bars, "path", { d, class: kindOf(found) });
  }
  for (const { video_frame = 0, hit } of points)
    addShape(bars, "path", { d: `M${video_frame + 0.5} 0v${rows}`, class: hit ? "hit" : "stray" });
}

/** @param {Feedback} reply @param {Media} media @param {number} videoFrame */
function drawMoment({ lesions, outlines, points }, media, videoFrame) {
  resetDrawing(drawing, media);
  for (const [lesion, d] of outlines[videoFrame] ?? []) addOutline(drawing, d, lesions[lesion - 1].found);
  addJudgedMarks(drawing, media, /** @type {any} */ (recentMarks(/** @type {any} */ (points))));
  if (!player.video.paused) slider.valueAsNumber = videoFrame;
}

/** @param {AbortSignal} signal */
function listenToControls(signal) {
  let wantsPlay = true;

  /** @param {boolean} wanted */
  function set(wanted) {
    if (!wanted) player.pause();
    wantsPlay = wanted && player.play();
    toggle.textContent = translate(wantsPlay ? "pause" : "play");
  }

  listen(toggle, "click", signal, () => set(!wantsPlay));
  listen(slider, "input", signal, () => (set(false), player.seek(slider.valueAsNumber)));
  // A phone that was locked has paused it too.
  repeat(WATCH_EVERY_MS, signal, () => {
    if (!wantsPlay || document.hidden) return;
    if (player.hasEnded()) player.seek(0);
    if (player.video.paused) set(true);
  });
  signal.addEventListener("abort", player.pause);
  set(true);
}

/** @type {import("../feedback.js").Picture} */
export const replay = {
  async load(step, kept) {
    const clip = kept?.blob ? /** @type {Clip} */ (kept) : step.clip;
    const blob = clip.blob ?? (await downloadClip(clip));
    clip.blob = null;
    return blob && player.openClip(blob, clip);
  },
  draw(reply, media, signal) {
    const length = player.clipStarts().length - 1;
    shape = media.shape ?? media;
    stage.replaceChildren(media.element, drawing);
    fit();
    slider.max = String(length - 1);
    slider.valueAsNumber = 0;
    drawBars(reply, length);
    drawMoment(reply, media, 0);
    player.onFrame((videoFrame) => drawMoment(reply, media, videoFrame), signal);
    listenToControls(signal);
  },
};
