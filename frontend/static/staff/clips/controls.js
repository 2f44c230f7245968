// The player's buttons, slider and keys.

/** @param {import("./player.js").ClipPlayer} player */
export function listenForControls(player) {
  const { video, settings, root } = player;
  const slider = /** @type {HTMLInputElement} */ (player.find("[type=range]"));
  const control = (/** @type {string} */ name) => player.find(`[data-player=${name}]`);
  const toggle = () => (video.paused ? player.play() : player.pause());
  const clock = (/** @type {number} */ time) =>
    settings.seconds < 60
      ? `${time.toFixed(2)} s`
      : `${Math.floor(time / 60)}:${(Math.floor((time % 60) * 100) / 100).toFixed(2).padStart(5, "0")}`;

  /** @param {number} direction @param {boolean} [bySecond] */
  function step(direction, bySecond) {
    const from = player.wanted;
    player.seek(bySecond ? player.frameAt(player.timeOf(from) + direction) : from + direction);
  }

  function showPosition() {
    const text = `${clock(player.timeOf(player.wanted))} · video frame ${player.wanted}`;
    slider.value = String(player.wanted);
    slider.setAttribute("aria-valuetext", (player.find(".clip-position").textContent = text));
    root.style.setProperty("--at", slider.value);
  }

  /** @type {Record<string, (withShift: boolean) => void>} */
  const keys = {
    " ": toggle,
    ArrowLeft: (withShift) => step(-1, withShift),
    ArrowRight: (withShift) => step(1, withShift),
    Home: () => player.seek(0),
    End: () => player.seek(Infinity),
  };

  /** The only player of a page takes the keys wherever no field or button needs them. @param {KeyboardEvent} event */
  function pressKey(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const isOwn = root.contains(target) || document.querySelectorAll(".clip-player").length === 1;
    const needed = event.key === " " ? "button, summary, input" : "input:not([type=checkbox])";
    const isTaken = target !== slider && target.matches(`${needed}, select, textarea`);
    if (!isOwn || isTaken || !keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!(event.repeat && event.key === " ")) keys[event.key](event.shiftKey);
  }

  slider.max = String(settings.length - 1);
  slider.addEventListener("input", () => player.seek(slider.valueAsNumber));
  control("play").addEventListener("click", toggle);
  control("back").addEventListener("click", () => step(-1));
  control("on").addEventListener("click", () => step(1));
  control("second-back").addEventListener("click", () => step(-1, true));
  control("second-on").addEventListener("click", () => step(1, true));
  control("marks").addEventListener("change", ({ target }) => {
    player.showsLayers = /** @type {HTMLInputElement} */ (target).checked;
    player.redraw();
  });
  for (const type of ["play", "pause"])
    video.addEventListener(type, () => (control("play").textContent = video.paused ? "Play" : "Pause"));
  root.addEventListener("seek", showPosition);
  player.onFrame(showPosition);
  document.addEventListener("keydown", pressKey);
}
