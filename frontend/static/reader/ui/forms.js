// The forms that ask questions.

import { suggestDevice } from "../device.js";
import { listen, scoped } from "../lifetime.js";
import { config } from "../page.js";
import { saveState, state } from "../sync/storage.js";
import { answersTo, check, chosen, clear, rulesOf } from "./question.js";
import { show } from "./screens.js";

// No form here is for the browser to send, not even one that is pressed again after its step.
addEventListener("submit", (event) => event.preventDefault());

/**
 * Show the questions that apply, and read them. Someone who is screened out need answer nothing more.
 * @param {HTMLFormElement} form @param {string[]} ruledOut
 */
function update(form, ruledOut) {
  /** @type {Record<string, unknown>} */
  const answers = {};
  /** @type {Map<string | undefined, string[]>} */
  const ticked = new Map();
  /** @type {HTMLElement | undefined} */
  let screenedBy;
  for (const question of form.querySelectorAll("fieldset")) {
    const { key } = question.dataset;
    if (question.parentNode !== form) continue;
    question.hidden = !!screenedBy;
    if (!key) continue;
    const { shownIf, shownFor = [], screensOut = [] } = rulesOf(question);
    // A condition on another form's question is the server's to judge.
    const isUnmet = ticked.get(shownIf)?.every((value) => !shownFor.includes(value));
    question.disabled = question.hidden = !!(screenedBy || isUnmet || ruledOut.includes(key));
    ticked.set(key, question.hidden ? [] : chosen(question));
    if (question.hidden) continue;
    check(question);
    Object.assign(answers, answersTo(question));
    if (screensOut.includes(chosen(question)[0])) screenedBy = question;
  }
  form.noValidate = !!screenedBy;
  return { answers, screenedBy, device: String(new FormData(form).get("device")) };
}

/** For a reload, another tab or a refusal. An open link is everyone's, so it keeps nothing. @param {HTMLFormElement} form */
function keep(form) {
  if (config.openLink || !form.querySelector("[data-key]")) return;
  state.entries = { [form.id]: /** @type {Entries} */ ([...new FormData(form)]) };
  saveState();
}

/** @param {HTMLFormElement} form */
function restore(form) {
  const entries = state.entries?.[form.id] ?? [];
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("input, textarea")))
    for (const [name, value] of entries) {
      if (name !== field.name) continue;
      if (field.matches(".typed")) field.value = value;
      else if (value === field.value) field.checked = true;
    }
}

/**
 * Resolves at once if the form has nothing to ask.
 * @param {string} id @param {string[]} [ruledOut]
 * @returns {Promise<ReturnType<typeof update>>}
 */
export function fillIn(id, ruledOut = []) {
  const form = /** @type {HTMLFormElement} */ (show(id));
  const device = form.elements.namedItem("device");
  if (device instanceof RadioNodeList && !device.value) device.value = suggestDevice();
  restore(form);
  const read = () => update(form, ruledOut);
  read();
  if (!form.querySelector("form > fieldset:not([hidden])")) return Promise.resolve(read());
  return scoped((signal) => {
    listen(form, "click", signal, clear);
    listen(form, "input", signal, () => (read(), keep(form)));
    return new Promise((resolve) => listen(form, "submit", signal, () => resolve(read())));
  });
}
