// Small forms that save as soon as they change, and say whether they did.

/** @param {HTMLFormElement} form */
async function save(form) {
  const status = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
  status.textContent = "Saving…";
  const response = await fetch(form.action, {
    method: "POST",
    body: new FormData(form),
    keepalive: true,
  }).catch(() => null);
  const saved = response?.status === 204;
  status.className = saved ? "muted" : "failed";
  status.textContent = saved ? "Saved" : "Not saved. Reload the page and try again.";
  if (saved && "stale" in form.dataset) {
    status.append(
      ". ",
      Object.assign(document.createElement("a"), { href: "", textContent: "Update the table" }),
    );
  }
}

for (const form of document.forms) {
  if (!("autosave" in form.dataset)) continue;
  form.addEventListener("change", () => save(form));
  form.addEventListener("submit", (event) => event.preventDefault());
}
