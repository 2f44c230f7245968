// A clip's truth in the player: each lesion's outline, and a bar for the stretches in which it is visible.

// Light colours that are not the mucosa's. Lesions are numbered too.
const COLOURS = ["#3ff0ff", "#ffe14d", "#7dff8a", "#d9a8ff", "#ffffff", "#8fb4ff", "#ffb35c"];

/** @param {number} lesion */
export function colourOf(lesion) {
  return COLOURS[(lesion - 1) % COLOURS.length];
}

/** A line with a dark edge, which shows on any mucosa. @param {CanvasRenderingContext2D} context @param {Path2D} path @param {string} colour @param {number} pixel */
export function strokePath(context, path, colour, pixel) {
  Object.assign(context, { lineJoin: "round", lineWidth: 4 * pixel, strokeStyle: "rgb(0 0 0 / 65%)" });
  context.stroke(path);
  Object.assign(context, { lineWidth: 2 * pixel, strokeStyle: colour });
  context.stroke(path);
}

/** A label above a spot, kept below the picture's top. @param {CanvasRenderingContext2D} context @param {string} text @param {number[]} spot @param {string} colour @param {number} pixel */
export function drawLabel(context, text, [x, y], colour, pixel) {
  Object.assign(context, { font: `bold ${16 * pixel}px system-ui, sans-serif`, lineJoin: "round" });
  Object.assign(context, { lineWidth: 4 * pixel, strokeStyle: "#000", fillStyle: colour });
  context.setLineDash([]);
  for (const draw of [context.strokeText, context.fillText])
    draw.call(context, text, x + 2 * pixel, Math.max(y - 5 * pixel, 16 * pixel));
}

/** Where a path of the server's begins, which is at its top. @param {string} path */
export function topOf(path) {
  return (path.match(/\d+/g) ?? []).slice(0, 2).map(Number);
}

/** @param {import("./player.js").ClipPlayer} player @returns {Promise<ClipOutlines>} */
export async function loadOutlines(player) {
  if (!player.settings.outlines) return {};
  try {
    return await (await fetch(player.settings.outlines)).json();
  } catch {
    player.complain("The outlines could not be loaded. Reload the page.");
    return {};
  }
}

/** Add the bars at once, and the outlines when they have come. @param {import("./player.js").ClipPlayer} player */
export async function showLesions(player) {
  const { lesions = [] } = player.settings;
  /** @type {ClipOutlines} */
  let outlines = {};
  for (const [index, { spans }] of lesions.entries())
    player.addRow({ label: `Lesion ${index + 1}`, colour: colourOf(index + 1), spans });
  player.addLayer((context, videoFrame, pixel) => {
    for (const [lesion, path] of outlines[videoFrame] ?? []) {
      strokePath(context, new Path2D(path), colourOf(lesion), pixel);
      if (lesions.length > 1) drawLabel(context, String(lesion), topOf(path), colourOf(lesion), pixel);
    }
  });
  outlines = await loadOutlines(player);
  player.redraw();
  return outlines;
}
