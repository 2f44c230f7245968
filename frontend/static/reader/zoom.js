// The stage forbids pinching, which would trap a reader who zoomed in on the text before it.

import { find } from "./page.js";

const viewport = /** @type {HTMLMetaElement} */ (find("meta[name=viewport]"));
const free = viewport.content;

function zoomed() {
  return (window.visualViewport?.scale ?? 1) > 1.01;
}

/** Ask the browser to undo any zoom, or allow it again. @param {boolean} staged */
export function holdZoom(staged) {
  if (!staged) viewport.content = free;
  else if (zoomed()) viewport.content = `${free}, maximum-scale=1`;
}

// Some browsers ignore that request. There the reader may pinch until the whole stage is in view.
const follow = () => find("#stage").classList.toggle("zoomed", zoomed());
window.visualViewport?.addEventListener("resize", follow);
follow();
// Safari zooms on a pinch whatever touch-action says.
find("#stage").addEventListener("gesturestart", (event) => zoomed() || event.preventDefault());
