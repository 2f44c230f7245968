// One question of a form: its rules and its answer. survey/readings/answers.py applies the same rules.

import { find, translate } from "../page.js";
import { readNumber } from "./numbers.js";

/**
 * @param {HTMLElement} question
 * @returns {{ shownIf?: string, shownFor?: string[], screensOut?: string[], other?: string,
 *   min?: number, max?: number, whole?: boolean }}
 */
export const rulesOf = (question) => JSON.parse(question.dataset.rules ?? "");

/** The values that are ticked. @param {Element} within */
export const chosen = (within) =>
  [...within.querySelectorAll("input")].filter((input) => input.checked).map((input) => input.value);

/** @param {HTMLElement} question */
const typedField = (question) => /** @type {HTMLInputElement | null} */ (question.querySelector(".typed"));

/** A browser's own number field drops the mark that its language does not use. @param {HTMLElement} question */
function numberFault(question) {
  const typed = typedField(question)?.value.trim() ?? "";
  if (!typed && !("required" in question.dataset)) return "";
  const found = readNumber(typed);
  const { min = -Infinity, max = Infinity, whole } = rulesOf(question);
  if (typeof found === "string")
    return translate(found, { whole: typed.replace(/[.,]/, ""), decimal: `${typed}0` });
  const isAllowed = min <= found && found <= max && (!whole || Number.isInteger(found));
  return isAllowed ? "" : (find("p", question).textContent ?? "");
}

/** Browsers cannot require one of several boxes, nor refuse an answer of spaces. @param {HTMLElement} question */
function fault(question) {
  const { kind, required } = question.dataset;
  if (kind === "number") return numberFault(question);
  if (required === undefined) return "";
  if (kind === "multiple" && !chosen(question).length) return translate("choose");
  return kind === "text" && !typedField(question)?.value.trim() ? translate("write") : "";
}

/** Tell the browser what is wrong with the answer, and offer what belongs to it. @param {HTMLElement} question */
export function check(question) {
  /** @type {HTMLInputElement} */ (find("input, textarea", question)).setCustomValidity(fault(question));
  for (const button of question.querySelectorAll("button"))
    button.disabled = !chosen(/** @type {Element} */ (button.parentNode)).length;
  const { other } = rulesOf(question);
  if (other) find(".other", question).hidden = !chosen(question).includes(other);
}

/** A browser offers no way to untick a radio button. @param {Event} click */
export function clear({ target }) {
  const inputs = /** @type {Element} */ (target).closest(".clear")?.parentNode?.querySelectorAll("input");
  if (!inputs) return;
  for (const input of inputs) input.checked = false;
  inputs[0].focus({ preventScroll: true });
  inputs[0].dispatchEvent(new Event("input", { bubbles: true }));
}

/** The answer and its text, by their keys. What is empty is left out. @param {HTMLElement} question */
export function answersTo(question) {
  const { key = "", kind } = question.dataset;
  const values = chosen(question);
  const typed = typedField(question)?.value.trim();
  if (kind === "text" || kind === "number")
    return typed ? { [key]: kind === "text" ? typed : readNumber(typed) } : {};
  if (!values.length) return {};
  if (kind === "grid") {
    const rows = [...question.querySelectorAll("fieldset")];
    return {
      [key]: Object.fromEntries(rows.flatMap((row) => chosen(row).map((one) => [row.dataset.row, one]))),
    };
  }
  const text = typed && !find(".other", question).hidden ? { [`${key}.other`]: typed } : {};
  return { [key]: kind === "multiple" ? values : values[0], ...text };
}
