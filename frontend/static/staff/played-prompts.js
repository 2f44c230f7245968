// Plays a clip with its prompts, drawn by the reader's own code, and with its lesions.

import { clipPrompts } from "../reader/designs/clips/prompts.js";
import { showLesions } from "./clips/lesions.js";
import { ClipPlayer } from "./clips/player.js";

/** The stretches that ascending video frames cover. @param {number[]} videoFrames */
function spansOf(videoFrames) {
  /** @type {[number, number][]} */
  const spans = [];
  for (const videoFrame of videoFrames) {
    const last = spans[spans.length - 1];
    if (last && videoFrame <= last[1] + 1) last[1] = videoFrame;
    else spans.push([videoFrame, videoFrame]);
  }
  return spans;
}

const { prompts, alarms } = JSON.parse(document.getElementById("shown")?.textContent ?? "");
const player = new ClipPlayer();
const prompted = prompts.heatMaps?.videoFrames ?? prompts.boxes.map((/** @type {number[]} */ box) => box[0]);

showLesions(player);
player.addRow({ label: "Prompts", colour: "#00ff40", spans: spansOf(prompted) });
if (alarms?.length) player.addRow({ label: "False alarms", colour: "#ffb35c", marks: alarms });

clipPrompts(prompts, player.settings.width, player.settings.height).then((layer) => {
  if (!layer) return player.complain("The prompts could not be drawn. Reload the page.");
  player.view.append(layer.element);
  player.onFrame(layer.show);
});
