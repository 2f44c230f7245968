// The rows of bars under the player. Pressing or dragging on one goes to that video frame.

/** @param {string} tag @param {string} className @param {string} [textContent] */
export function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

/** @param {import("./player.js").ClipPlayer} player @param {TimelineRow} row */
export function addRow(player, { label, colour, spans = [], marks = [] }) {
  const [row, track] = [element("div", "clip-row"), element("div", "clip-track")];
  /** @param {string} className @param {Span} span */
  function place(className, [first, last]) {
    const bar = track.appendChild(element("i", className));
    bar.style.setProperty("--first", String(first));
    bar.style.setProperty("--count", String(last + 1 - first));
  }
  for (const span of spans) place("bar", span);
  for (const mark of new Set(marks)) place("tick", [mark, mark]);
  const words = [
    spans.length && `video frames ${spans.map(([first, last]) => `${first} to ${last}`).join(", ")}`,
    marks.length && `${marks.length} marked`,
  ];
  track.setAttribute("role", "img");
  track.setAttribute("aria-label", words.filter(Boolean).join("; ") || "none");

  /** @param {PointerEvent} event */
  function scrub({ clientX }) {
    const { left, width } = track.getBoundingClientRect();
    player.seek(Math.floor(((clientX - left) / width) * player.settings.length));
  }
  track.addEventListener("pointerdown", (event) => {
    track.setPointerCapture(event.pointerId);
    scrub(event);
  });
  track.addEventListener("pointermove", (event) => track.hasPointerCapture(event.pointerId) && scrub(event));
  row.style.setProperty("--colour", colour);
  row.append(Object.assign(element("span", "", label), { title: label }), track);
  player.find(".clip-timeline").append(row);
  return row;
}
