// The black frames with white crosses.

import { listenForPoints } from "./input.js";
import { send } from "./outbox.js";
import { config, say, sleep } from "./page.js";
import { obtain } from "./pictures.js";
import * as stage from "./stage.js";
import { GAP_MS } from "./trial.js";

const LAST_MARK_MS = 250;

/** @type {Picture[]} */
export const cardPictures = config.cards.map(({ bytes }, index) => ({ url: `/cards/${index}`, bytes }));

/** Resolves with every click, slips too, once each cross has one. @param {Card} card @returns {Promise<Click[]>} */
function aim({ crosses, reach }) {
  const done = new AbortController();
  const shownAt = performance.now();
  /** @type {Click[]} */
  const clicks = [];
  /** @type {Map<Point, Point>} */
  const hits = new Map();
  return new Promise((resolve) => {
    listenForPoints(([x, y], press) => {
      clicks.push({
        type: "click",
        x,
        y,
        pointer: press.pointerType || "mouse",
        t: Math.max(0, press.timeStamp - shownAt),
      });
      const cross = crosses.find(([cx, cy]) => Math.hypot(x - cx, y - cy) <= reach);
      if (!cross || hits.has(cross)) return stage.hint(say(cross ? "repeat" : "slip"), true);
      hits.set(cross, [x, y]);
      stage.mark([...hits.values()]);
      stage.hint(say("aim"));
      if (hits.size < crosses.length) return;
      done.abort();
      resolve(clicks);
    }, done.signal);
  });
}

/** @param {Sitting} sitting */
export async function calibrate(sitting) {
  const cards = [];
  for (const [index, card] of config.cards.entries()) {
    stage.open(say("count", { n: index + 1, total: config.cards.length }), false);
    const [image] = await Promise.all([obtain(cardPictures[index]), sleep(GAP_MS)]);
    stage.place(/** @type {HTMLImageElement} */ (image));
    stage.hint(say("aim"));
    stage.reveal(true);
    cards.push({ events: await aim(card), shown: stage.shownSize() });
    await sleep(LAST_MARK_MS);
    stage.reveal(false);
  }
  send({ path: "calibration", receipt: `calibration-${sitting.key}`, body: { ...sitting, cards } });
}
