// A clip's own page: its lesions in the player, and the forms and links that follow the video frame on screen.

import { colourOf, showLesions } from "./lesions.js";
import { ClipPlayer } from "./player.js";

const player = new ClipPlayer();
const all = (/** @type {string} */ selector) =>
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
const [splitAt] = all("[name=video_frame]");

showLesions(player);
for (const row of all("[data-lesion]"))
  row.style.setProperty("--colour", colourOf(Number(row.dataset.lesion)));
for (const tile of all("button[data-video-frame]"))
  tile.addEventListener("click", () => {
    player.seek(Number(tile.dataset.videoFrame));
    player.root.scrollIntoView({ block: "nearest" });
  });
// An answer leads to the next clip, which the second half of a double click must not answer unseen.
for (const button of all("form[data-private] button"))
  button.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
player.onFrame((videoFrame) => {
  // As its default too, so that playing the clip does not count as an unsaved edit.
  if (splitAt) Object.assign(splitAt, { value: videoFrame, defaultValue: videoFrame });
  for (const link of all("[data-at-video-frame]")) Object.assign(link, { hash: `video-frame-${videoFrame}` });
});
