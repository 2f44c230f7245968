// The editor of a clip's key frames: the player, under the outline editor's stage and gestures.

import { find, reload } from "../../../reader/page.js";
import { claimStorage, clearState, superseded } from "../../../reader/sync/storage.js";
import { isTracing, listenForGestures } from "../../../outline/gestures.js";
import { keyName } from "../../../outline/keys.js";
import { refreshFrames, refusals } from "../../../outline/outbox.js";
import { showTrace } from "../../../outline/overlay.js";
import { changed, onChange, session, stored } from "../../../outline/session.js";
import { showPicture } from "../../../outline/view.js";
import { choose, commands } from "./commands.js";
import { addEdit, config } from "./draft.js";
import { addCorner, canDraw, chosen, corners, player, trace } from "./drawing.js";
import { keysAround, show } from "./showing.js";

const REMEMBER_MS = 400;

const { width, height } = player.settings;
let hasLeft = false;
let wasPlaying = false;
let remembering = 0;

const dropGesture = listenForGestures({
  mode: () => (canDraw() && chosen.tool !== "move" ? "trace" : "pan"),
  preview: (points) => showTrace([...corners(), ...points]),
  trace: (points) => canDraw() && trace(points),
  tap: (point, reach) => canDraw() && !wasPlaying && addCorner(point, reach),
  ignoredFinger: () => changed({ notice: "While you use the pen, fingers do not draw." }),
});

/** @param {Command} command */
function canRun({ isEnabled, isShown }) {
  return (isEnabled?.() ?? true) && (isShown?.() ?? true);
}

/** @param {Command} command */
function run(command) {
  if (!isTracing() && canRun(command)) command.run();
}

for (const [name, command] of Object.entries(commands)) {
  const button = find(`[data-command=${name}]`);
  if (!button) continue;
  if (command.keys) button.title = command.keys[0];
  button.addEventListener("click", () => run(command));
  onChange(() => {
    button.hidden = !(command.isShown?.() ?? true);
    button.setAttribute("aria-disabled", String(!canRun(command)));
    if (command.isPressed) button.setAttribute("aria-pressed", String(command.isPressed()));
  });
}
addEventListener("keydown", (event) => {
  const command = Object.values(commands).find(({ keys }) => keys?.includes(keyName(event)));
  const isTaken = /** @type {HTMLElement} */ (event.target).matches(
    event.key === "Enter" ? "a, button" : "select",
  );
  if (!command || isTaken || event.altKey) return;
  event.preventDefault();
  run(command);
});
find("#lesion select").addEventListener("change", ({ target }) =>
  choose({ lesion: Number(/** @type {HTMLSelectElement} */ (target).value) }),
);
find("#onward").addEventListener("change", ({ target }) => {
  const [{ lesion, video_frame }] = keysAround(chosen.lesion);
  addEdit({ lesion, video_frame, onward: /** @type {HTMLInputElement} */ (target).value });
});
// Before the gestures see it, so that one press stops the clip and draws.
find("#stage").addEventListener(
  "pointerdown",
  () => {
    wasPlaying = !player.video.paused;
    player.pause();
  },
  true,
);

onChange(show);
onChange(() => {
  if (!isTracing()) showTrace(corners());
  if (refusals.size) session.isClosing = false;
  if (!session.isClosing || stored.outbox.length || hasLeft) return;
  hasLeft = true;
  clearState();
  location.replace(config.back ?? "");
});
player.onFrame(() => {
  dropGesture();
  changed({ notice: "" });
});
player.root.addEventListener("seek", () => {
  // So that a reload comes back to this video frame. Safari limits how often an address may change.
  clearTimeout(remembering);
  const remember = () => history.replaceState(history.state, "", `#video-frame-${player.wanted}`);
  remembering = window.setTimeout(remember, REMEMBER_MS);
  changed();
});
superseded.addEventListener("abort", () => changed({ screen: "elsewhere" }));
addEventListener("pageshow", (event) => event.persisted && reload());
document.addEventListener("visibilitychange", () => document.hidden || refreshFrames());
Object.assign(player.view.style, { width: `${width}px`, height: `${height}px` });
showPicture(/** @type {Media} */ ({ element: player.view, width, height }));
claimStorage();
refreshFrames();
