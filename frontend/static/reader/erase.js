// After a withdrawal, answers that were still waiting in this browser go too.

const key = /** @type {HTMLElement} */ (document.querySelector("[data-erase]")).dataset.erase;
try {
  for (const name of Object.keys(localStorage)) {
    if (name.startsWith(`polypspot:${key}`) || localStorage.getItem(name) === location.pathname)
      localStorage.removeItem(name);
  }
} catch {
  // A browser that refuses storage holds nothing.
}
