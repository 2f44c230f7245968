// Pictures are fetched ahead, so that drawing goes on through an outage. One is shown only when whole.

import { image } from "../reader/stimuli/image.js";
import { backOff, download } from "../reader/sync/requests.js";
import { refreshFrames } from "./outbox.js";
import { changed, onChange, session } from "./session.js";
import { showPicture } from "./view.js";

const AHEAD = 40;
const BEHIND = 5;
// Pictures stay in memory, up to this many.
const KEPT = 120;

/** @type {Map<Frame, Promise<Blob | null>>} */
const fetched = new Map();
/** @type {Media | null} */
let shown = null;
let turn = 0;
let { erasure } = session;

/** @param {Frame} frame */
async function fetchWhole(frame) {
  const files = await download(frame.picture, [frame.bytes]);
  if (files) return files[0];
  // It may have been blanked since the page loaded.
  const head = await fetch(frame.picture, { method: "HEAD" }).catch(() => null);
  const length = Number(head?.headers.get("Picture-Length"));
  if (!length || length === frame.bytes) return null;
  frame.bytes = length;
  return (await download(frame.picture, [length]))?.[0] ?? null;
}

/** @param {Frame} frame */
async function blobOf(frame) {
  if (!fetched.has(frame)) fetched.set(frame, fetchWhole(frame));
  const blob = await fetched.get(frame);
  if (!blob) fetched.delete(frame);
  return blob;
}

/** @param {Frame} frame @param {() => boolean} isWanted */
async function fetchAround(frame, isWanted) {
  const at = session.frames.indexOf(frame);
  const ahead = session.frames.slice(at + 1).filter((other, index) => index < BEHIND || !other.drawing.done);
  const wanted = [...ahead.slice(0, AHEAD), ...session.frames.slice(Math.max(0, at - BEHIND), at)];
  for (const other of fetched.keys())
    if (fetched.size > KEPT && other !== frame && !wanted.includes(other)) fetched.delete(other);
  for (let other, failures = 0; isWanted() && (other = wanted.shift());) {
    if (await blobOf(other)) continue;
    wanted.push(other);
    await backOff(++failures);
  }
}

/** Show a frame's picture as soon as it can be had, unless another is asked for first. @param {Frame} frame */
export async function loadPicture(frame) {
  const own = ++turn;
  const isWanted = () => own === turn && ["editor", "overview"].includes(session.screen);
  shown?.release();
  showPicture((shown = null));
  changed({ picture: "loading" });
  for (let failures = 0; isWanted(); await backOff(++failures)) {
    const blob = await blobOf(frame);
    const media = blob ? await image(blob) : null;
    if (!isWanted()) return media?.release();
    if (media?.width === frame.width && media.height === frame.height) {
      showPicture((shown = media));
      changed({ picture: "shown" });
      return fetchAround(frame, isWanted);
    }
    media?.release();
    fetched.delete(frame);
    changed({ picture: "failed" });
    // The frame may have been left out, or the link have ended.
    refreshFrames();
  }
}

// What was fetched before a blank shows what that hides.
onChange(() => {
  if (erasure === session.erasure) return;
  erasure = session.erasure;
  fetched.clear();
  if (session.screen === "editor" && session.frame) loadPicture(session.frame);
});
