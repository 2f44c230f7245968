// The page's one video, and the clip that is open in it. iOS allows playback element by element, so all clips share it.

import { listen, scoped, sleep } from "../lifetime.js";
import { paintFrames } from "./painter.js";
import { frameStarts, middleOf, ROUNDING_SECONDS } from "./timing.js";

// iOS may load nothing until the reader next presses a button.
const OPEN_WAIT_MS = 3000;
// Safari may have no picture until the video plays.
const PICTURE_WAIT_MS = 300;
const INTO_FRAME_SECONDS = 0.01;
// An odd width or height is stored one pixel larger, which is no other shape.
const SAME_SHAPE = 0.01;

export const video = Object.assign(document.createElement("video"), { muted: true, preload: "auto" });
for (const name of ["muted", "playsinline", "disablepictureinpicture", "disableremoteplayback"])
  video.setAttribute(name, "");
video.setAttribute("x-webkit-airplay", "deny");
// Extensions offer other speeds on any video.
video.addEventListener("ratechange", () => video.playbackRate === 1 || (video.playbackRate = 1));

/** @type {Set<(videoFrame: number) => void>} */
const listeners = new Set();
let opened = new AbortController();
let starts = [0, 0];
let current = -1;
let isAllowed = false;

// In Low Power Mode, iOS plays only a video that has once been asked to during a gesture.
addEventListener(
  "click",
  () => {
    if (isAllowed || !video.paused) return;
    isAllowed = true;
    play();
    pause();
  },
  true,
);

export function canPlayClips() {
  return Boolean(video.canPlayType('video/mp4; codecs="avc1.640028"'));
}

/** When each video frame of the open clip begins, in seconds, and then when it ends. */
export function clipStarts() {
  return starts;
}

/** The video frame that was painted last, or -1. */
export function currentFrame() {
  return current;
}

/** WebKit may never say so. */
export function hasEnded() {
  return video.ended || video.currentTime > starts[starts.length - 1] - ROUNDING_SECONDS;
}

/** What a listener changes on the page shows together with that video frame. @param {(videoFrame: number) => void} listener @param {AbortSignal} signal */
export function onFrame(listener, signal) {
  if (signal.aborted) return;
  listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
}

/** @returns {boolean} False if the browser refuses. */
export function play() {
  // A refusal leaves it paused, and a failure shows in that no video frame comes.
  video.play().catch(() => {});
  if (video.paused) isAllowed = false;
  return !video.paused;
}

export function pause() {
  video.pause();
}

/** After a failure to play: a browser may have taken the decoder away, or may want a gesture. */
export function recover() {
  isAllowed = false;
  video.load();
}

/** Pause there. Resolves once it is painted. @param {number} videoFrame @returns {Promise<void>} */
export function seek(videoFrame) {
  pause();
  video.currentTime = Math.min(middleOf(starts, videoFrame), starts[videoFrame] + INTO_FRAME_SECONDS);
  return scoped(
    (signal) =>
      new Promise((resolve) => {
        onFrame((painted) => painted === videoFrame && resolve(), signal);
        listen(video, "seeked", signal, () => sleep(PICTURE_WAIT_MS, signal).then(resolve));
      }),
  );
}

/** @param {Blob} blob @returns {Promise<boolean>} False if it is damaged. */
function load(blob) {
  URL.revokeObjectURL(video.src);
  video.src = URL.createObjectURL(blob);
  video.load();
  return scoped(
    (signal) =>
      new Promise((resolve) => {
        listen(video, "loadedmetadata", signal, () => resolve(true));
        listen(video, "error", signal, () => resolve(false));
        sleep(OPEN_WAIT_MS, signal).then(() => resolve(true));
      }),
  );
}

/** It takes the place of the clip that was open. @param {Blob} blob @param {Clip} clip @returns {Promise<Media | null>} Null if it is damaged. */
export async function openClip(blob, clip) {
  opened.abort();
  const own = (opened = new AbortController());
  [starts, current] = [frameStarts(clip), -1];
  if (!(await load(blob))) return null;
  const { width, height } = clip;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const element = Object.assign(document.createElement("div"), { className: "clip" });
  element.append(video, canvas);
  const announce = (/** @type {number} */ videoFrame) => {
    current = videoFrame;
    for (const listener of listeners) listener(videoFrame);
  };
  paintFrames(video, canvas, starts, announce, own.signal);
  // Safari keeps a canvas's memory long after its last use, and allows a page only so much.
  own.signal.addEventListener("abort", () => (canvas.width = canvas.height = 0));
  const stretch = video.videoWidth / video.videoHeight / (width / height);
  const shape = Math.abs(stretch - 1) > SAME_SHAPE ? { width: width * stretch, height } : undefined;
  return { element, width, height, shape, release: () => own.abort() };
}
