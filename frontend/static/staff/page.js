// Small conveniences on every admin page.

import { hasEdits } from "./fields.js";

const POLL_MS = 500;

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => {
    /** @type {HTMLInputElement} */ (button.previousElementSibling).select();
    // The clipboard API is missing over plain HTTP.
    if (document.execCommand("copy")) button.textContent = "Copied";
  });
}

// On the document, since live.js may replace a form.
document.addEventListener("change", ({ target }) => {
  const { form } = /** @type {HTMLInputElement} */ (target);
  if (form && "submitOnChange" in form.dataset) form.requestSubmit();
});

/** Load the page again once the job that a notice waits for is done, unless a form has edits. @param {HTMLElement} notice */
async function watch(notice) {
  const reply = await fetch(notice.dataset.freshness ?? "")
    .then((response) => response.json())
    .catch(() => null);
  if (reply?.total)
    Object.assign(notice.querySelector("progress") ?? {}, { value: reply.done / reply.total });
  if (!reply?.ready) return void setTimeout(watch, POLL_MS, notice);
  const link = Object.assign(document.createElement("a"), { href: "", textContent: "Load again" });
  notice.replaceChildren(reply.failed ? "That upload failed. " : "The update is done. ", link);
  if (reply.failed) {
    notice.classList.add("error");
    link.textContent = "See why";
    // The page is then loaded again at this place.
    scrollTo(0, 0);
  }
  if (![...document.forms].some(hasEdits)) location.reload();
}

for (const notice of document.querySelectorAll("[data-freshness]"))
  watch(/** @type {HTMLElement} */ (notice));
