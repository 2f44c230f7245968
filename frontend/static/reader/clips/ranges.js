// One clip's download, range by range, so that it goes on where it broke.

import { download, request } from "../sync/requests.js";

const TYPE = "video/mp4";

/** What has arrived of each unfinished clip, and of which version. @type {WeakMap<Clip, { parts: Blob[], bytes: number, tag?: string | null }>} */
const arrived = new WeakMap();

/** @param {Clip} clip */
export function bytesArrived(clip) {
  return clip.blob?.size ?? arrived.get(clip)?.bytes ?? 0;
}

/** Keeps whatever comes, even of a reply that breaks off. @param {Clip} clip @param {Response} response */
async function keepRange(clip, response) {
  const [, first, total] = /^bytes (\d+)-\d+\/(\d+)$/.exec(response.headers.get("Content-Range") ?? "") ?? [];
  const tag = response.headers.get("ETag");
  const held = arrived.get(clip) ?? { parts: [], bytes: 0, tag };
  // The clip was blanked meanwhile, and is another file.
  if (held.tag !== tag || Number(first) !== held.bytes) return arrived.delete(clip);
  arrived.set(clip, held);
  clip.bytes = Number(total);
  const reader = /** @type {ReadableStream} */ (response.body).getReader();
  const chunks = [];
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      chunks.push(chunk.value);
      held.bytes += chunk.value.length;
    }
  } finally {
    // A browser can move a blob out of memory.
    held.parts.push(new Blob(chunks));
  }
}

/** @param {Clip} clip @returns {Promise<Blob | null>} Null unless that completes it. */
async function fetchRange(clip) {
  const read = async (/** @type {Response} */ response) => {
    if (response.status === 416) arrived.delete(clip);
    // A Wi-Fi portal's page is no clip.
    if (response.headers.get("Content-Type") !== TYPE) return false;
    if (response.status === 206) return (await keepRange(clip, response), false);
    clip.bytes = Number(response.headers.get("Content-Length") ?? clip.bytes);
    await response.body?.cancel();
    return true;
  };
  const lacksRanges = await request(clip.url, read, { headers: { Range: `bytes=${bytesArrived(clip)}-` } });
  // Some hospitals' proxies drop the Range header.
  if (lacksRanges) return (await download(clip.url, [clip.bytes]))?.[0] ?? null;
  const held = arrived.get(clip);
  return held?.bytes === clip.bytes ? new Blob(held.parts, { type: TYPE }) : null;
}

/** Resolves with the whole clip, or with null once a request brings nothing. A later call goes on from there. @param {Clip} clip */
export async function downloadClip(clip) {
  if (clip.times && !clip.frameTimes) {
    clip.frameTimes = await request(clip.times, async (response) => (await response.json()).frameTimes);
    if (!clip.frameTimes) return null;
  }
  for (let before = -1; bytesArrived(clip) > before;) {
    before = bytesArrived(clip);
    const whole = await fetchRange(clip);
    if (whole) return (arrived.delete(clip), whole);
  }
  return null;
}
