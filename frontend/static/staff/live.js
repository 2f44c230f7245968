// Keeps the readers' page current.

const EVERY_MS = 5000;

async function update() {
  const shown = /** @type {HTMLElement} */ (document.querySelector("#live"));
  // Not while unseen, and not from under the keyboard.
  if (!document.hidden && !shown.querySelector(":focus-visible")) {
    const html = await fetch(location.href)
      .then((response) => response.text())
      .catch(() => "");
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#live");
    if (fresh && fresh.innerHTML !== shown.innerHTML) shown.replaceWith(fresh);
  }
  setTimeout(update, EVERY_MS);
}

setTimeout(update, EVERY_MS);
