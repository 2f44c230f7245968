// The page's configuration, and small helpers for it.

/** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement} */
export function find(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @type {Config} */
export const config = JSON.parse(find("#config").textContent ?? "");

/** A text from `[live]` in frontend/texts. @param {string} name @param {Record<string, number | string>} [values] */
export function translate(name, values = {}) {
  return config.texts[name].replace(/\{(\w+)\}/g, (_, key) => isolated(values[key]));
}

/** A label in Latin letters must not reorder the right-to-left sentence around it. @param {number | string} value */
function isolated(value) {
  return document.dir === "rtl" && typeof value === "string" ? `\u2068${value}\u2069` : String(value);
}

/** In the reader's time zone and the page's language. @param {number | string} time @param {Intl.DateTimeFormatOptions} [more] */
export function localTime(time, more) {
  return new Date(time).toLocaleString(config.language, {
    day: "numeric",
    month: "long",
    hour: "numeric",
    minute: "2-digit",
    ...more,
  });
}

/** The key in storage for this page's link. The formats are released, and must stay readable. */
export function storageKey(suffix = "") {
  return `polypspot:${config.storageKey}${suffix}`;
}

/** Null if the function throws: a browser that refuses storage still reads. @template T @param {() => T} use */
export function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

export let reloading = false;

/** Load the page afresh. The promise never settles, so the caller stops here. @returns {Promise<never>} */
export function reload() {
  reloading = true;
  location.reload();
  return new Promise(() => {});
}
