// One clip's download, range by range, so that it goes on where it broke.

import { getJson, request } from "../sync/requests.js";

const TYPE = "video/mp4";

/** What has arrived of each unfinished clip, and of which version. @type {WeakMap<Clip, { parts: Blob[], bytes: number, tag?: string | null }>} */
const arrived = new WeakMap();

/** @param {Clip} clip */
export function bytesArrived(clip) {
  return clip.blob?.size ?? arrived.get(clip)?.bytes ?? 0;
}

/**
 * Keeps whatever comes, even of a reply that breaks off.
 * @param {Clip} clip @param {Response} response @param {import("../sync/requests.js").ReadBody} body
 */
async function keepRange(clip, { ok, status, headers }, body) {
  // The clip was blanked meanwhile, and is now shorter than what has arrived.
  if (status === 416) arrived.delete(clip);
  // A Wi-Fi portal's page is no clip.
  if (!ok || headers.get("Content-Type") !== TYPE) return;
  // Some hospitals' proxies drop the Range header, and the whole clip comes.
  if (status === 200) arrived.delete(clip);
  const [, first = 0, total = headers.get("Content-Length") ?? clip.bytes] =
    /^bytes (\d+)-\d+\/(\d+)$/.exec(headers.get("Content-Range") ?? "") ?? [];
  const tag = headers.get("ETag");
  const held = arrived.get(clip) ?? { parts: [], bytes: 0, tag };
  // The clip was blanked meanwhile, and is another file.
  if (held.tag !== tag || Number(first) !== held.bytes) return void arrived.delete(clip);
  arrived.set(clip, held);
  clip.bytes = Number(total);
  /** @type {BlobPart[]} */
  const chunks = [];
  try {
    await body((chunk) => {
      chunks.push(chunk);
      held.bytes += chunk.length;
    });
  } finally {
    // A browser can move a blob out of memory.
    held.parts.push(new Blob(chunks));
  }
}

/** @param {Clip} clip @returns {Promise<Blob | null>} Null unless that completes it. */
async function fetchRange(clip) {
  const headers = { Range: `bytes=${bytesArrived(clip)}-` };
  await request(clip.url, (response, body) => keepRange(clip, response, body), { headers });
  const held = arrived.get(clip);
  return held?.bytes === clip.bytes ? new Blob(held.parts, { type: TYPE }) : null;
}

/** Resolves with the whole clip, or with null once a request brings nothing. A later call goes on from there. @param {Clip} clip */
export async function downloadClip(clip) {
  if (clip.times && !clip.frameTimes) {
    clip.frameTimes = (await getJson(clip.times, "frameTimes"))?.frameTimes;
    if (!clip.frameTimes) return null;
  }
  for (let before = -1; bytesArrived(clip) > before;) {
    before = bytesArrived(clip);
    const whole = await fetchRange(clip);
    if (whole) return (arrived.delete(clip), whole);
  }
  return null;
}
