// Draws a model's boxes or heat map for one video frame at a time. The admin's preview uses it too.

import { drawBoxes, drawHeatMap } from "../prompts.js";

/** @typedef {{ sheet: string, cells: number, across: number, videoFrames: number[] }} HeatMaps Square tiles, row by row. */

/** @param {HeatMaps} heatMaps */
async function heatMapOf({ sheet, cells, across, videoFrames }) {
  const tiles = await drawHeatMap(sheet);
  if (!tiles) return null;
  const element = Object.assign(document.createElement("canvas"), { width: cells, height: cells });
  const context = /** @type {CanvasRenderingContext2D} */ (element.getContext("2d"));
  const tileOf = new Map(videoFrames.map((videoFrame, tile) => [videoFrame, tile]));

  /** @param {number} videoFrame */
  function show(videoFrame) {
    context.clearRect(0, 0, cells, cells);
    const tile = tileOf.get(videoFrame);
    if (!tiles?.width || tile === undefined) return;
    const [left, top] = [(tile % across) * cells, Math.floor(tile / across) * cells];
    context.drawImage(tiles, left, top, cells, cells, 0, 0, cells, cells);
  }

  // Safari allows a page only so much memory for canvases.
  return { element, show, release: () => void (tiles.width = tiles.height = 0) };
}

/**
 * `element` covers its positioned parent. Resolves with null if the heat maps are damaged.
 * @param {{ boxes: number[][], heatMaps: HeatMaps | null }} prompts A box begins with its video frame.
 * @param {number} width @param {number} height The clip's.
 */
export async function clipPrompts({ boxes, heatMaps }, width, height) {
  const element = Object.assign(document.createElement("div"), { className: "prompts" });
  if (heatMaps) {
    const map = await heatMapOf(heatMaps);
    if (map) element.append(map.element);
    return map && { ...map, element };
  }
  /** @type {number[][][]} */
  const byFrame = [];
  for (const [videoFrame, ...box] of boxes) (byFrame[videoFrame] = byFrame[videoFrame] ?? []).push(box);
  const show = (/** @type {number} */ videoFrame) =>
    element.replaceChildren(...drawBoxes(byFrame[videoFrame] ?? [], width, height));
  return { element, show, release() {} };
}
