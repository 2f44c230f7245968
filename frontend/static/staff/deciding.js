// Looking at the choices for one frame's truth: the chosen one is shaded, and Enter takes it.

const LETTER_PX = 16;
const CLOSE_UP = "outlines-close-up";

const picture = /** @type {SVGSVGElement} */ (document.querySelector("#outlines"));
const showLines = /** @type {HTMLInputElement} */ (document.querySelector("#show-lines"));
const closeUp = /** @type {HTMLInputElement | null} */ (document.querySelector("#close-up"));
const take = /** @type {HTMLButtonElement | null} */ (document.querySelector("#take"));
const correct = /** @type {HTMLAnchorElement | null} */ (document.querySelector("#correct"));
const choices = /** @type {HTMLFieldSetElement | null} */ (document.querySelector("#choices"));
const wholeFrame = picture.getAttribute("viewBox") ?? "";

const checked = () => /** @type {HTMLInputElement | null} */ (document.querySelector("#choices :checked"));

function showChoice() {
  const choice = checked()?.value ?? "";
  const isExpert = /^\d+$/.test(choice);
  for (const shade of picture.querySelectorAll("[data-choice]"))
    shade.classList.toggle("chosen", shade.getAttribute("data-choice") === choice);
  for (const line of picture.querySelectorAll("[data-expert]"))
    line.classList.toggle("faint", isExpert && line.getAttribute("data-expert") !== choice);
  if (take) Object.assign(take, { value: choice, disabled: !choice });
  if (!correct) return;
  const query = new URLSearchParams({ next: new URL(correct.href).searchParams.get("next") ?? "" });
  if (isExpert) query.set("from", choice);
  else if (choice !== "keep" && choices) query.set("rule", choice || "majority");
  correct.search = query.toString();
}

function showView() {
  picture.classList.toggle("plain", !showLines.checked);
  picture.setAttribute("viewBox", closeUp?.checked ? closeUp.value : wholeFrame);
  picture.style.fontSize = `${LETTER_PX / (picture.getScreenCTM()?.a ?? 1)}px`;
}

choices?.addEventListener("change", showChoice);
addEventListener("keydown", (event) => {
  // A held key would go on to decide the next frames too.
  if (event.key !== "Enter" || event.repeat) return;
  if (event.target === document.body || event.target instanceof HTMLInputElement) take?.click();
});
showLines.addEventListener("change", showView);
closeUp?.addEventListener("change", () => {
  sessionStorage.setItem(CLOSE_UP, closeUp.checked ? "yes" : "");
  showView();
});
if (closeUp) closeUp.checked = !!sessionStorage.getItem(CLOSE_UP);
new ResizeObserver(showView).observe(picture.parentElement ?? picture);
showChoice();
// No sooner, since going to the address's fragment takes the focus away.
addEventListener("pageshow", () => {
  showChoice();
  (checked() ?? choices?.querySelector("input"))?.focus({ preventScroll: true });
});
