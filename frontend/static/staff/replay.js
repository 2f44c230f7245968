// Plays a clip with the points of all readers and models over it.

import { drawLabel, showLesions, strokePath } from "./clips/lesions.js";
import { ClipPlayer } from "./clips/player.js";
import { element } from "./clips/timeline.js";

/** @typedef {[videoFrame: number, x: number, y: number, hit: number]} ReplayPoint */
/** @typedef {{ name: string, readers?: number, points: ReplayPoint[] }} Series A model has no `readers`. */
/** @typedef {{ video_frame: number, at_seconds: number, x: number, y: number, readers: number }} Spot */

const OUTCOMES = [
  { name: "false", colour: "#ffe14d" },
  { name: "found", colour: "#7dff8a" },
];
// The picture moves on, so a point that stayed longer would mark something else.
const FADE_SECONDS = 0.6;

const player = new ClipPlayer();
/** @type {{ series: Series[], spots: Spot[], spotRadius: number, spotSeconds: number }} */
const replay = JSON.parse(document.querySelector("#replay-points")?.textContent ?? "");
const models = replay.series.filter(({ readers }) => !readers);

/** @param {Series} series @param {ReplayPoint} point @param {number} radius */
function symbol({ readers }, [, x, y, hit], radius) {
  const path = new Path2D();
  if (!readers) path.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  else if (hit) path.arc(x, y, radius, 0, 2 * Math.PI);
  else
    for (const side of [-radius, radius]) {
      path.moveTo(x - radius, y - side);
      path.lineTo(x + radius, y + side);
    }
  return path;
}

/** Its row of the timeline, with a box that shows or hides its points. @param {Series} series */
function addRow({ name, readers, points }) {
  const label = readers ? `${name} (n = ${readers})` : `Model: ${name}`;
  const row = player.addRow({ label, colour: "" });
  const track = /** @type {HTMLElement} */ (row.querySelector(".clip-track"));
  const words = OUTCOMES.map((outcome, hit) => {
    const own = points.filter((point) => point[3] === hit);
    const videoFrames = new Set(own.map(([videoFrame]) => videoFrame));
    // One bar for a run of them, since a model may mark thousands.
    for (const first of [...videoFrames].filter((at) => !videoFrames.has(at - 1))) {
      let count = 1;
      while (videoFrames.has(first + count)) count++;
      const { style } = track.appendChild(element("i", outcome.name));
      for (const [property, value] of Object.entries({ first, count, colour: outcome.colour }))
        style.setProperty(`--${property}`, String(value));
    }
    return `${own.length} ${outcome.name}`;
  });
  track.setAttribute("aria-label", `Points: ${words.join(", ")}`);
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
  const caption = Object.assign(element("label", "", ` ${label}`), { title: label });
  caption.prepend(box);
  row.firstChild?.replaceWith(caption);
  box.addEventListener("change", () => player.redraw());
  return box;
}

/** @param {Series} series */
function showSeries(series) {
  const box = addRow(series);
  player.addLayer((context, videoFrame, pixel) => {
    const earliest = series.readers ? player.frameAt(player.timeOf(videoFrame) - FADE_SECONDS) : videoFrame;
    for (const point of box.checked ? series.points : []) {
      const [at, x, y, hit] = point;
      if (at < earliest || at > videoFrame) continue;
      const [radius, { colour }] = [(at === videoFrame ? 9 : 5) * pixel, OUTCOMES[hit]];
      context.globalAlpha = Math.max(
        0.15,
        1 - (player.timeOf(videoFrame) - player.timeOf(at)) / FADE_SECONDS,
      );
      strokePath(context, symbol(series, point, radius), colour, pixel);
      if (!series.readers && models.length > 1)
        drawLabel(context, series.name, [x + radius, y], colour, pixel);
    }
  });
}

function showSpots() {
  const marks = replay.spots.map((spot) => spot.video_frame);
  player.addRow({ label: "Misled many", colour: "#fff", marks });
  player.addLayer((context, videoFrame, pixel) => {
    for (const { x, y, readers, at_seconds } of replay.spots) {
      if (Math.abs(player.timeOf(videoFrame) - at_seconds) > replay.spotSeconds / 2) continue;
      const circle = new Path2D();
      circle.arc(x, y, replay.spotRadius, 0, 2 * Math.PI);
      context.setLineDash([6 * pixel, 6 * pixel]);
      strokePath(context, circle, "#fff", pixel);
      drawLabel(context, `${readers} readers`, [x, y - replay.spotRadius], "#fff", pixel);
    }
  });
  for (const button of document.querySelectorAll("[data-seek]"))
    button.addEventListener("click", () => {
      player.seek(Number(button.getAttribute("data-seek")));
      player.root.scrollIntoView({ block: "nearest" });
    });
}

showLesions(player);
replay.series.forEach(showSeries);
if (replay.spots.length) showSpots();
