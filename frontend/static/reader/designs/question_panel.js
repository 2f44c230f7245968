// The panel that takes the frame's place and shows one question.

import { find, translate } from "../page.js";
import { confirms, listenForButton } from "../ui/input.js";
import { countDown, next, viewer } from "../ui/viewer.js";
import { ratedMarks } from "./rated_marks.js";
import { addMark, addShape, resetDrawing } from "./svg.js";

/** @typedef {{ choices?: Choice[], back?: boolean }} Input Several choices answer as many questions. Next has neither. */
/** @typedef {{ chosen?: Answer["value"], earlier: Choice[], isDone: boolean, canGoBack: boolean, spentMs: number }} Status */

// More choices than this are set smaller, since one that is out of view would be chosen less.
const FEW = 4;
// The button that keeps the first look's answers names no more than this, since a clip can have dozens.
const MOST_NAMED = 8;

const panel = find("#ask");
const options = find(".options", panel);
const keep = find("#keep");
const back = find("#back");

/** @type {Choice[]} */
let offered = [];
/** @type {Choice[]} */
let keepable = [];

/** The reader's marks, with nothing of the frame but its edge. @param {Look} look @param {number[]} [group] */
function drawMarks(look, group) {
  const { media, answer } = look;
  const svg = find("svg", panel);
  svg.toggleAttribute("hidden", !group);
  if (!group) return;
  resetDrawing(svg, media);
  addShape(svg, "rect", { width: media.width, height: media.height });
  answer.points.forEach((xy, index) => group.includes(index) || addMark(svg, media, xy, "other"));
  for (const index of group) addMark(svg, media, answer.points[index], "rated");
  ratedMarks.annotate?.(svg, look, group);
}

/** @param {Choice} choice @param {number} index @param {boolean} isScale */
function optionButton(choice, index, isScale) {
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    textContent: choice.label,
  });
  if (!isScale) {
    const key = Object.assign(document.createElement("kbd"), { textContent: index + 1 });
    key.setAttribute("aria-hidden", "true");
    button.prepend(key);
  }
  button.classList.toggle("earlier", choice.value === keepable[0]?.value);
  return button;
}

/** @param {Look} look @param {import("./questions.js").Question} asked @param {Status} status */
export function open(look, { question, group, choices, limitMs }, status) {
  const isScale = question === "rating";
  const name = isScale ? (group ? "rate_point" : "rate_frame") : question;
  const which = group ? ratedMarks.name(look, group) : "";
  offered = choices;
  keepable = status.earlier;
  find("h1", panel).textContent =
    `${which} ${translate(group && group.length > 1 ? "rate_points" : name)}`.trim();
  drawMarks(look, group);
  options.replaceChildren(...choices.map((choice, index) => optionButton(choice, index, isScale)));
  panel.classList.toggle("scale", isScale);
  panel.classList.toggle("many", !isScale && choices.length > FEW);
  for (const [end, value] of Object.entries({ low: 1, high: choices.length }))
    find(`.ends .${end}`, panel).textContent = isScale ? `${value} = ${translate(`${name}_${end}`)}` : "";
  // It keeps its room, so that the options stay where they are.
  keep.hidden = !look.trial.secondLook;
  keep.classList.toggle("unused", !keepable.length);
  const labels = keepable.map(({ label }) => label);
  // The diagnosis and its confidence come last.
  if (labels.length > MOST_NAMED) labels.splice(MOST_NAMED - 3, labels.length - MOST_NAMED + 1, "…");
  if (labels.length) keep.textContent = translate("keep", { answers: labels.join(" · ") });
  showChosen(status.chosen);
  back.toggleAttribute("disabled", !status.canGoBack);
  next.toggleAttribute("disabled", !status.isDone);
  viewer.classList.toggle("untimed", status.isDone || limitMs === Infinity);
  countDown(status.spentMs, limitMs);
  panel.hidden = false;
  viewer.classList.add("asking");
  find("h1", panel).focus({ preventScroll: true });
}

/** Null means that the time ran out. @param {Answer["value"] | undefined} chosen */
function showChosen(chosen) {
  for (const [index, button] of [...options.children].entries()) {
    button.setAttribute("aria-pressed", String(offered[index].value === chosen));
    button.toggleAttribute("disabled", chosen === null);
  }
  if (chosen === null) find("h1", panel).textContent = translate("time_up");
}

export function close() {
  panel.hidden = true;
  viewer.classList.remove("asking", "untimed");
  next.removeAttribute("disabled");
}

/** By its character or by its place, since some keyboards need Shift for digits. @param {KeyboardEvent} event */
function digitOf({ key, code, altKey, ctrlKey, metaKey }) {
  return altKey || ctrlKey || metaKey ? undefined : (/^(\d)$/.exec(key) ?? /^Digit(\d)$/.exec(code))?.[1];
}

/** @param {(input: Input) => void} onInput @param {AbortSignal} signal */
export function listenForInput(onInput, signal) {
  /** @param {Element} button @param {(event: KeyboardEvent) => boolean} isItsKey @param {Input} input */
  function on(button, isItsKey, input) {
    if (button.hasAttribute("disabled")) return;
    const presses = (/** @type {KeyboardEvent} */ event) =>
      isItsKey(event) || (confirms(event) && event.target === button);
    listenForButton(/** @type {HTMLElement} */ (button), presses, () => onInput(input), signal);
  }
  const isEnter = (/** @type {KeyboardEvent} */ event) =>
    confirms(event) && !(event.target instanceof HTMLButtonElement);
  for (const [index, button] of [...options.children].entries())
    on(button, (event) => digitOf(event) === `${index + 1}`, { choices: [offered[index]] });
  if (keepable.length) on(keep, isEnter, { choices: keepable });
  on(back, ({ key }) => key === "Backspace", { back: true });
  on(next, isEnter, {});
}
