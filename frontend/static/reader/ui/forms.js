// The forms that ask questions.

import { suggestDevice } from "../device.js";
import { listen, scoped } from "../lifetime.js";
import { answersTo, check, chosen, rulesOf } from "./question.js";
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
  const entries = /** @type {Entries} */ ([...new FormData(form)]);
  return { answers, screenedBy, entries, device: String(new FormData(form).get("device")) };
}

/** @param {HTMLFormElement} form @param {Entries} entries */
function restore(form, entries) {
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("input, textarea")))
    for (const [name, value] of entries) {
      if (name !== field.name) continue;
      if (field.matches(".typed")) field.value = value;
      else if (value === field.value) field.checked = true;
    }
}

/**
 * Resolves at once if the form has nothing to ask. `entries` are what it held before.
 * @param {string} id @param {string[]} [ruledOut] @param {Entries} [entries]
 * @returns {Promise<ReturnType<typeof update>>}
 */
export function fillIn(id, ruledOut = [], entries = []) {
  const form = /** @type {HTMLFormElement} */ (show(id));
  const device = form.elements.namedItem("device");
  if (device instanceof RadioNodeList && !device.value) device.value = suggestDevice();
  restore(form, entries);
  const read = () => update(form, ruledOut);
  read();
  if (!form.querySelector("form > fieldset:not([hidden])")) return Promise.resolve(read());
  return scoped((signal) => {
    listen(form, "input", signal, read);
    return new Promise((resolve) => listen(form, "submit", signal, () => resolve(read())));
  });
}
