// The admin's player, in staff/clips/player.html. Its layers are drawn for the video frame that is on screen.

import { paintFrames } from "../../reader/clips/painter.js";
import { frameAt, frameStarts, middleOf } from "../../reader/clips/timing.js";
import { listenForControls } from "./controls.js";
import { addRow } from "./timeline.js";

const RETRY_MS = 2000;

export class ClipPlayer {
  /** @param {Element | null} [root] */
  constructor(root = document.querySelector(".clip-player")) {
    /** The video frame on screen. */
    this.videoFrame = 0;
    /** The one that a seek is on its way to, or else the same. */
    this.wanted = 0;
    /** The one that the video element is seeking. @type {number | null} */
    this.sought = null;
    /** @type {Layer[]} */
    this.layers = [];
    /** @type {((videoFrame: number) => void)[]} */
    this.listeners = [];
    this.showsLayers = true;
    this.hasRetried = false;
    this.root = /** @type {HTMLElement} */ (root);
    /** @type {PlayerSettings} */
    this.settings = JSON.parse(this.find("script").textContent ?? "");
    this.view = this.find(".clip-view");
    this.video = /** @type {HTMLVideoElement} */ (this.find("video"));
    this.canvas = /** @type {HTMLCanvasElement} */ (this.find(".clip-layers"));
    this.starts = frameStarts(this.settings);
    const { video, settings } = this;
    const picture = /** @type {HTMLCanvasElement} */ (this.find("canvas"));
    this.root.style.setProperty("--ratio", String(settings.width / settings.height));
    this.root.style.setProperty("--length", String(settings.length));
    video.addEventListener("loadeddata", () => {
      // Its pixels may not be square.
      this.root.style.setProperty("--ratio", String(video.videoWidth / video.videoHeight));
      Object.assign(picture, { width: video.videoWidth, height: video.videoHeight });
      this.sought = null;
      if (video.paused) this.seek(this.wanted);
    });
    video.addEventListener("ended", () => this.seek(settings.length - 1));
    video.addEventListener("error", () => this.explain());
    video.src = settings.video;
    paintFrames(video, picture, this.starts, (painted) => this.arrive(painted), new AbortController().signal);
    new ResizeObserver(() => this.redraw()).observe(this.view);
    listenForControls(this);
    this.seek(Number(location.hash.match(/^#video-frame-(\d+)$/)?.[1] ?? 0));
  }

  /** @param {string} selector */
  find(selector) {
    return /** @type {HTMLElement} */ (this.root.querySelector(selector));
  }

  /** When a video frame begins, in seconds. @param {number} videoFrame */
  timeOf(videoFrame) {
    return this.starts[videoFrame];
  }

  /** The video frame that is on screen at a time. @param {number} time */
  frameAt(time) {
    return frameAt(this.starts, time);
  }

  /** Pause on a video frame. @param {number} videoFrame */
  seek(videoFrame) {
    this.wanted = Math.max(0, Math.min(this.settings.length - 1, Math.round(videoFrame)));
    this.video.pause();
    this.root.dispatchEvent(new Event("seek"));
    // A seek that replaced one under way would show nothing until the scrubbing stops.
    if (this.sought !== null || !this.video.readyState) return;
    this.video.currentTime = middleOf(this.starts, (this.sought = this.wanted));
  }

  /** @param {number} painted */
  arrive(painted) {
    const { sought } = this;
    this.sought = null;
    if (!this.video.paused) this.wanted = painted;
    if (this.root.dataset.videoFrame !== String(painted)) this.show(painted);
    if (this.video.paused && sought !== null && sought !== this.wanted) this.seek(this.wanted);
  }

  play() {
    if (this.wanted === this.settings.length - 1) this.video.currentTime = this.wanted = 0;
    // A pause that comes before it has begun rejects this.
    this.video.play().catch(() => {});
  }

  pause() {
    if (!this.video.paused) this.seek(this.videoFrame);
  }

  /** @param {number} videoFrame */
  show(videoFrame) {
    this.videoFrame = videoFrame;
    this.root.dataset.videoFrame = String(videoFrame);
    this.redraw();
    for (const listener of this.listeners) listener(videoFrame);
  }

  redraw() {
    const { canvas, view, settings } = this;
    const width = Math.round(Math.min(view.clientWidth * devicePixelRatio, 2560));
    const context = canvas.getContext("2d");
    if (!width || !context) return;
    if (canvas.width !== width) canvas.width = width;
    // Setting a size also clears it.
    canvas.height = Math.round((width * view.clientHeight) / view.clientWidth);
    for (const layer of this.showsLayers ? this.layers : []) {
      context.save();
      context.scale(canvas.width / settings.width, canvas.height / settings.height);
      layer(context, this.videoFrame, settings.width / view.getBoundingClientRect().width);
      context.restore();
    }
  }

  /** @param {Layer} layer */
  addLayer(layer) {
    this.layers.push(layer);
    this.redraw();
  }

  /** Call a function now, and whenever another video frame is on screen. @param {(videoFrame: number) => void} listener */
  onFrame(listener) {
    this.listeners.push(listener);
    listener(this.videoFrame);
  }

  /** @param {TimelineRow} row @returns The row's element, to remove or add to. */
  addRow(row) {
    return addRow(this, row);
  }

  /** Where a pointer is, in the clip's pixels. @param {MouseEvent} event @returns {Point} */
  pointOf({ clientX, clientY }) {
    const { left, top, width, height } = this.view.getBoundingClientRect();
    return [
      ((clientX - left) * this.settings.width) / width,
      ((clientY - top) * this.settings.height) / height,
    ];
  }

  /** @param {string} text */
  complain(text) {
    Object.assign(this.find(".clip-problem"), { hidden: !text, textContent: text });
  }

  /** A black picture would look as if everything had been blanked. */
  showStill() {
    const [still, picture] = [new Image(), /** @type {HTMLCanvasElement} */ (this.find("canvas"))];
    still.addEventListener("load", () => {
      if (this.video.readyState) return;
      Object.assign(picture, { width: still.width, height: still.height });
      picture.getContext("2d")?.drawImage(still, 0, 0);
    });
    if (this.settings.still) still.src = this.settings.still;
  }

  /** A video element does not tell what the server said. A clip that is being blanked is waited for. */
  async explain(hasWaited = false) {
    const reply = await fetch(this.settings.video, { headers: { Range: "bytes=0-0" } }).catch(() => null);
    if (reply?.status === 409) {
      this.complain(await reply.text());
      if (!hasWaited) this.showStill();
      setTimeout(() => this.explain(true), RETRY_MS);
    } else if (reply?.status === 206 && (hasWaited || !this.hasRetried)) {
      this.hasRetried = true;
      this.complain("");
      this.video.load();
    } else this.complain("The video could not be played. Reload the page.");
  }
}
