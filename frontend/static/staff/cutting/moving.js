// Getting about in an hour of video, and the keys that press the tools' buttons.

const tools = /** @type {HTMLElement} */ (document.querySelector(".cut-tools"));

/** Seconds from "754", "12:34" or "0:12:34,5", or else NaN. @param {string} text */
function secondsIn(text) {
  const parts = text.trim().replace(",", ".").split(":");
  return parts.reduce((sum, part) => 60 * sum + (/^\d+(\.\d*)?$/.test(part) ? Number(part) : NaN), 0);
}

/** @param {import("../clips/player.js").ClipPlayer} player */
export function listenForMoves(player) {
  const { video } = player;
  const time = /** @type {HTMLInputElement} */ (tools.querySelector("#cut-time"));
  const speed = /** @type {HTMLSelectElement} */ (tools.querySelector("#cut-speed"));

  for (const button of tools.querySelectorAll("[data-jump]"))
    button.addEventListener("click", () => {
      const seconds = Number(button.getAttribute("data-jump"));
      if (video.paused) player.seek(player.frameAt(player.timeOf(player.wanted) + seconds));
      else video.currentTime += seconds;
    });
  time.addEventListener("input", () => time.setCustomValidity(""));
  time.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return;
    const seconds = secondsIn(time.value);
    time.setCustomValidity(Number.isNaN(seconds) ? "Give minutes and seconds, such as 12:34." : "");
    if (!time.reportValidity()) return;
    player.seek(player.frameAt(seconds));
    time.value = "";
    time.blur();
  });
  speed.addEventListener("change", () => (video.playbackRate = Number(speed.value)));

  // After a click, Space should play, and not press that button again.
  tools.addEventListener("click", ({ target, detail }) => {
    if (detail) /** @type {HTMLElement} */ (target).closest("button")?.blur();
  });
  document.addEventListener("keydown", (event) => {
    const isTyping = /** @type {HTMLElement} */ (event.target).matches(
      "[type=text], [type=search], textarea",
    );
    if (isTyping || event.altKey || event.ctrlKey || event.metaKey || !/^[a-z]$/i.test(event.key)) return;
    const button = tools.querySelector(`[aria-keyshortcuts=${event.key.toUpperCase()}]`);
    if (!(button instanceof HTMLElement) || button.closest("[hidden]")) return;
    event.preventDefault();
    if (!event.repeat || "jump" in button.dataset) button.click();
  });
  // A reload, or Back, returns to this place.
  addEventListener("pagehide", () => sessionStorage.setItem(location.pathname, String(player.wanted)));
  if (!location.hash) player.seek(Number(sessionStorage.getItem(location.pathname)));
}
