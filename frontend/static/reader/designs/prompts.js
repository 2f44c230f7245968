// Draws a model's boxes or heat map. It needs nothing of the reader's page, so the admin's preview uses it too.

import { image } from "../stimuli/image.js";

// A box stands this many CSS pixels outside its region, its own line included.
const MARGIN = 7;

/** The content policy allows no data URL as an image. @param {string} dataUrl */
export async function drawHeatMap(dataUrl) {
  const bytes = Uint8Array.from(atob(dataUrl.split(",")[1]), (char) => char.charCodeAt(0));
  const media = await image(new Blob([bytes], { type: "image/png" }));
  if (!media) return null;
  // A canvas keeps its pixels, so it cannot be painted later than the frame.
  const canvas = Object.assign(document.createElement("canvas"), {
    width: media.width,
    height: media.height,
  });
  canvas.getContext("2d")?.drawImage(/** @type {HTMLImageElement} */ (media.element), 0, 0);
  media.release();
  return canvas;
}

/** An element for each. @param {number[][]} boxes @param {number} width @param {number} height The frame's. */
export function drawBoxes(boxes, width, height) {
  const inset = (/** @type {number} */ share) => `max(0px, ${100 * share}% - ${MARGIN}px)`;
  return boxes.map(([x, y, w, h]) => {
    const box = document.createElement("div");
    Object.assign(box.style, {
      left: inset(x / width),
      top: inset(y / height),
      right: inset(1 - (x + w) / width),
      bottom: inset(1 - (y + h) / height),
    });
    return box;
  });
}

/**
 * Resolves with an element that covers its positioned parent, or with null if the heat map is damaged.
 * @param {Pick<Prompts, "boxes" | "heatMap">} prompts @param {number} width @param {number} height The frame's.
 */
export async function drawPrompts({ boxes, heatMap }, width, height) {
  const layer = Object.assign(document.createElement("div"), { className: "prompts" });
  layer.append(...drawBoxes(boxes, width, height));
  if (heatMap) {
    const canvas = await drawHeatMap(heatMap);
    if (!canvas) return null;
    layer.append(canvas);
  }
  return layer;
}
