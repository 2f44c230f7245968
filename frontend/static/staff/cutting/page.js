// The page on which clips are cut and stills picked. The video keeps its place while they are sent.

import { ClipPlayer } from "../clips/player.js";
import { randomId } from "../once.js";
import { listenForMoves } from "./moving.js";
import { Selection } from "./selection.js";

const player = new ClipPlayer();
const list = /** @type {HTMLElement} */ (document.querySelector("#live"));
const form = /** @type {HTMLFormElement | null} */ (document.querySelector("#cut"));
const selection = form && new Selection(player, form);
let row = player.addRow({ label: "Cut", colour: "" });

/** Draw what the list holds on the timeline, and offer only the kind that the study takes. */
function followList() {
  const cuts = [...list.querySelectorAll("figure")]
    .map((one) => one.dataset)
    .filter((one) => !("failed" in one));
  const spans = cuts
    .filter((one) => one.last)
    .map((one) => /** @type {Span} */ ([Number(one.first), Number(one.last)]));
  const marks = cuts.filter((one) => !one.last).map((one) => Number(one.first));
  const drawn = player.addRow({ label: "Cut", colour: "#5cc8d7", spans, marks });
  row.replaceWith(drawn);
  row = drawn;
  const { holds } = list.dataset;
  for (const part of form?.querySelectorAll("[data-kind]") ?? [])
    part.toggleAttribute("hidden", !!holds && part.getAttribute("data-kind") !== holds);
  selection?.show();
}

/** @param {HTMLFormElement} sent @param {HTMLElement | null} button */
async function send(sent, button) {
  const body = new FormData(sent, button);
  // What was removed may rightly be asked for again.
  body.set("form-page", randomId());
  body.set("at", String(player.video.paused ? player.wanted : player.videoFrame));
  const reply = await fetch(sent.action, { method: "POST", body }).catch(() => null);
  if (reply?.status === 204) return selection?.taken(body);
  const isExplained = reply?.headers.get("Content-Type")?.startsWith("text/plain");
  const text = isExplained ? await reply?.text() : "That was not done. Reload the page and try again.";
  if (sent === form) selection?.tell(text ?? "", true);
  else alert(text);
}

// Before once.js would take a quick second still for a double click. The server refuses a true repeat.
for (const holder of [form, list])
  holder?.addEventListener("submit", (event) => {
    if (!event.defaultPrevented)
      send(/** @type {HTMLFormElement} */ (event.target), /** @type {SubmitEvent} */ (event).submitter);
    event.preventDefault();
  });
// The second press of a double click would only be refused, in place of the word that the first was taken.
form?.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
list.addEventListener("click", ({ target }) => {
  const figure = /** @type {HTMLElement} */ (target).closest("[data-show]")?.closest("figure");
  if (!figure) return;
  player.seek(Number(figure.dataset.first));
  player.root.scrollIntoView({ block: "nearest" });
});
new MutationObserver(followList).observe(list, { childList: true, subtree: true, attributes: true });
followList();
listenForMoves(player);
