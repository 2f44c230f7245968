// Requests. A Wi-Fi portal can answer anything with 200, so only a parsed reply counts.

// A slow reply may take as long as it needs. One that is silent for so long is given up.
const SILENCE_MS = 15000;
const LONGEST_WAIT_MS = 4000;

/** When a download last brought something. */
export let arrivedAt = -Infinity;

/** @typedef {Uint8Array<ArrayBuffer>} Part */
/** @typedef {(onPart?: (part: Part) => void) => Promise<Part[]>} ReadBody */

/**
 * Resolves with what `read` makes of the response, or with null if that fails or falls silent.
 * @template T @param {string} path @param {(response: Response, body: ReadBody) => Promise<T>} read
 * @param {RequestInit} [options]
 */
export async function request(path, read, options) {
  const abort = new AbortController();
  let timer = 0;

  function keepWaiting() {
    clearTimeout(timer);
    timer = setTimeout(() => abort.abort(), SILENCE_MS);
  }

  try {
    keepWaiting();
    const response = await fetch(path, { ...options, signal: abort.signal });
    const type = response.headers.get("Content-Type") ?? "";
    const isDownload = response.ok && !options?.method && !type.startsWith("text/html");
    return await read(response, async (onPart) => {
      const reader = /** @type {ReadableStream} */ (response.body).getReader();
      const parts = [];
      for (keepWaiting(); ; keepWaiting()) {
        const { done, value } = await reader.read();
        if (done) return parts;
        if (isDownload) arrivedAt = performance.now();
        parts.push(value);
        onPart?.(value);
      }
    });
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/** Tells the server which wording the reader saw. @param {string} path @param {number} [version] */
export function versioned(path, version = 1) {
  return version > 1 ? `${path}${path.includes("?") ? "&" : "?"}version=${version}` : path;
}

/** @param {ReadBody} body */
async function parse(body) {
  const decoder = new TextDecoder();
  return JSON.parse((await body()).map((part) => decoder.decode(part, { stream: true })).join(""));
}

/** Null unless the reply has the field. @param {string} url @param {string} field */
export function getJson(url, field) {
  return request(url, async (_, body) => {
    const reply = await parse(body);
    return field in reply ? reply : null;
  });
}

/**
 * Resolves with the server's receipt or refusal, or with null if neither came.
 * @param {string} path @param {object} body @param {string} receipt @param {object} [headers]
 * @returns {Promise<Reply | null>}
 */
export function post(path, body, receipt, headers) {
  const read = async (/** @type {Response} */ response, /** @type {ReadBody} */ body) => {
    const reply = await parse(body);
    return (response.ok ? reply.receipt === receipt : reply.refused) ? reply : null;
  };
  return request(path, read, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
}

/** Send without waiting, even while the page closes. @param {string} path @param {object} body */
export function beacon(path, body) {
  // Privacy settings can remove it.
  navigator.sendBeacon?.(path, new Blob([JSON.stringify(body)], { type: "application/json" }));
}

/**
 * Resolves with the files that the reply holds, one after another, or with null unless each has its length.
 * @param {string} url @param {number[]} lengths
 */
export function download(url, lengths) {
  return request(url, async ({ ok, headers }, body) => {
    // The total alone would not show where one file ends and the next begins.
    if (!ok || (lengths.length > 1 && headers.get("Part-Lengths") !== lengths.join())) return null;
    const whole = new Blob(await body());
    const type = headers.get("Part-Type") ?? headers.get("Content-Type") ?? "";
    let end = 0;
    const files = lengths.map((length) => whole.slice(end, (end += length), type));
    return whole.size === end ? files : null;
  });
}

/** The waits are spread, so that a hall full of readers does not retry in step. @param {number} failures */
export function backOff(failures) {
  return new Promise((resolve) => {
    const wake = () => resolve(removeEventListener("online", wake));
    setTimeout(wake, Math.min(250 * 2 ** failures, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2));
    // A hidden tab's timers can be held back for a minute, and the reader may close it before then.
    addEventListener("online", wake);
  });
}
