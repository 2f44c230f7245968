// The admin's player, in staff/clips/player.html. Its layers are drawn for the video frame that is on screen.

import { listenForControls } from "./controls.js";
import { addRow } from "./timeline.js";

export class ClipPlayer {
  /** The video frame on screen. */
  videoFrame = 0;
  /** The one that a seek is on its way to, or else the same. */
  wanted = 0;
  /** @type {Layer[]} */
  layers = [];
  /** @type {((videoFrame: number) => void)[]} */
  listeners = [];
  showsLayers = true;

  /** @param {Element | null} [root] */
  constructor(root = document.querySelector(".clip-player")) {
    this.root = /** @type {HTMLElement} */ (root);
    /** @type {PlayerSettings} */
    this.settings = JSON.parse(this.find("script").textContent ?? "");
    this.view = this.find(".clip-view");
    this.video = /** @type {HTMLVideoElement} */ (this.find("video"));
    this.canvas = /** @type {HTMLCanvasElement} */ (this.find("canvas"));
    const { video, settings } = this;
    this.root.style.setProperty("--ratio", String(settings.width / settings.height));
    this.root.style.setProperty("--length", String(settings.length));
    // Its pixels may not be square.
    video.addEventListener("loadedmetadata", () =>
      this.root.style.setProperty("--ratio", String(video.videoWidth / video.videoHeight)),
    );
    video.addEventListener("loadeddata", () => this.seek(this.wanted));
    video.addEventListener("seeked", () => this.arrive());
    video.addEventListener("ended", () => this.seek(settings.length - 1));
    video.addEventListener("error", () => this.explain());
    video.src = settings.video;
    this.follow();
    new ResizeObserver(() => this.redraw()).observe(this.view);
    listenForControls(this);
    this.show(0);
    this.seek(Number(location.hash.match(/^#video-frame-(\d+)$/)?.[1] ?? 0));
  }

  /** @param {string} selector */
  find(selector) {
    return /** @type {HTMLElement} */ (this.root.querySelector(selector));
  }

  /** When a video frame begins, in seconds. @param {number} videoFrame */
  timeOf(videoFrame) {
    const { frameTimes, seconds, length } = this.settings;
    return frameTimes?.[videoFrame] ?? (videoFrame * seconds) / length;
  }

  /** The video frame that is on screen at a time. @param {number} time */
  frameAt(time) {
    let [low, high] = [0, this.settings.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      // Browsers round a frame's time, some to a millisecond.
      if (this.timeOf(middle) <= time + 0.001) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Pause on a video frame. @param {number} videoFrame */
  seek(videoFrame) {
    this.wanted = Math.max(0, Math.min(this.settings.length - 1, Math.round(videoFrame)));
    this.video.pause();
    this.root.dispatchEvent(new Event("seek"));
    // A seek that replaced one under way would show nothing until the scrubbing stops.
    if (this.video.seeking || this.video.readyState < this.video.HAVE_CURRENT_DATA) return;
    // The middle of its time, which no rounding can take for a neighbour's.
    this.video.currentTime = (this.timeOf(this.wanted) + this.timeOf(this.wanted + 1)) / 2;
  }

  arrive() {
    const { video } = this;
    if (video.seeking || !video.paused) return;
    this.show(this.frameAt(video.currentTime));
    if (this.videoFrame !== this.wanted) this.seek(this.wanted);
  }

  follow() {
    this.video.requestVideoFrameCallback((_, { mediaTime }) => {
      if (!this.video.paused) this.show((this.wanted = this.frameAt(mediaTime)));
      this.follow();
    });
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
    Object.assign(this.find(".clip-problem"), { hidden: false, textContent: text });
  }

  /** A video element does not tell what the server said. */
  async explain() {
    const reply = await fetch(this.settings.video, { headers: { Range: "bytes=0-0" } }).catch(() => null);
    const isExplained = reply && !reply.ok && reply.headers.get("Content-Type")?.startsWith("text/plain");
    this.complain(isExplained ? await reply.text() : "The video could not be played. Reload the page.");
  }
}
