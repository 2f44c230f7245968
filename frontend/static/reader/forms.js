// The question sheets.

import { suggestDevice } from "./device.js";
import { say } from "./page.js";
import { show } from "./sheets.js";

/** Browsers cannot require one of several boxes, nor refuse an answer of spaces. @param {HTMLFormElement} form */
function checkRequired(form) {
  for (const group of form.querySelectorAll("[data-kind=multiple][data-required]")) {
    group.querySelector("input")?.setCustomValidity(group.querySelector(":checked") ? "" : say("choose"));
  }
  for (const area of form.querySelectorAll("textarea")) if (!area.value.trim()) area.value = "";
}

/** @param {HTMLFormElement} form */
function read(form) {
  const data = new FormData(form);
  /** @type {Record<string, unknown>} */
  const answers = {};
  for (const { dataset } of form.querySelectorAll("fieldset")) {
    const given = data.getAll(`answer-${dataset.key}`).filter(Boolean);
    if (!dataset.key || !given.length) continue;
    answers[dataset.key] =
      dataset.kind === "multiple" ? given : dataset.kind === "number" ? Number(given[0]) : given[0];
  }
  return { answers, device: String(data.get("device")) };
}

/** @param {string} id @returns {Promise<ReturnType<typeof read>>} */
export function fillIn(id) {
  const form = /** @type {HTMLFormElement} */ (show(id));
  const device = form.elements.namedItem("device");
  if (device instanceof RadioNodeList) device.value = suggestDevice();
  checkRequired(form);
  form.onchange = () => checkRequired(form);
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(read(form));
    };
  });
}
