// The overview: the instructions, and which frames are done.

import { find, translate } from "../reader/page.js";
import { blockedFrame, commands } from "./commands.js";
import { frameToResume, showFrame } from "./navigation.js";
import { refusals } from "./outbox.js";
import { session, stateOf, stored } from "./session.js";
import { whyUnsaved, write } from "./status.js";

const KEY_SIGNS = { ArrowLeft: "←", ArrowRight: "→" };

/** @param {string} tag @param {string} text */
function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

export function prepareOverview() {
  find("#resume").addEventListener("click", () => {
    const frame = blockedFrame() ?? frameToResume();
    if (frame) showFrame(frame);
  });
  for (const [name, { keys }] of Object.entries(commands)) {
    if (!keys) continue;
    const signs = keys.map((key) => KEY_SIGNS[/** @type {keyof KEY_SIGNS} */ (key)] ?? key);
    if (name === "move") signs.push(translate("key_space"), translate("key_shift"));
    const row = element("div", "");
    row.append(element("dt", translate(name)), element("dd", ""));
    row.lastElementChild?.append(...signs.map((sign) => element("kbd", sign)));
    find("#keys").append(row);
  }
}

/** The buttons are kept, so that a receipt does not take the focus from one. */
function showTiles() {
  const tiles = find("#tiles");
  while (tiles.children.length > session.frames.length) tiles.lastElementChild?.remove();
  session.frames.forEach((frame, index) => {
    const tile = tiles.children[index] ?? tiles.appendChild(element("button", String(index + 1)));
    const state = stateOf(frame);
    tile.setAttribute("aria-label", translate("tile", { n: index + 1, state: translate(`state_${state}`) }));
    Object.assign(tile, {
      className: refusals.has(frame.id) ? `${state} refused` : state,
      title: frame.name ?? "",
      onclick: () => showFrame(frame),
    });
  });
}

export function showOverview() {
  const total = session.frames.length;
  const done = session.frames.filter(({ drawing }) => drawing.done).length;
  const isFinished = total > 0 && done === total;
  const isSaved = !stored.outbox.length;
  const heading = isFinished ? (isSaved ? "thanks" : "almost") : done ? "progress" : "welcome";
  write("#heading", translate(total ? heading : "no_frames", { done, total }));
  find("#thanks").hidden = !(isFinished && isSaved);
  find("#steps").hidden = isFinished;
  write("#waiting", whyUnsaved());
  write("#resume", translate(session.frames.some(({ drawing }) => drawing.key) ? "continue" : "start"));
  find("#resume").hidden = done === total && !refusals.size;
  showTiles();
}
