// Redraws the clicks over the frames as the researcher corrects an import.

const SIZE = /^\s*(\d+)\s*[x×*,;\s]\s*(\d+)/i;

const frames = [.../** @type {HTMLDataListElement} */ (document.querySelector("#frames")).options];
const everyWidth = /** @type {HTMLInputElement} */ (document.querySelector("#width"));
const lesionsOnly = /** @type {HTMLInputElement} */ (document.querySelector("#lesions-only"));
const unmatched = /** @type {HTMLElement} */ (document.querySelector("#unmatched"));

const cards = [...document.querySelectorAll("figure")].map((figure) => ({
  figure,
  picture: /** @type {HTMLImageElement} */ (figure.querySelector("img")),
  dots: /** @type {SVGElement} */ (figure.querySelector("svg")),
  rings: /** @type {SVGElement} */ (figure.querySelector(".rings path")),
  choice: /** @type {HTMLSelectElement} */ (figure.querySelector("select")),
  size: /** @type {HTMLInputElement} */ (figure.querySelector("input")),
  onwards: /** @type {HTMLButtonElement} */ (figure.querySelector("button")),
  source: /** @type {HTMLElement} */ (figure.querySelector("figcaption .badge")),
  lesions: /** @type {HTMLElement} */ (figure.querySelector(".lesions")),
  fault: /** @type {HTMLElement} */ (figure.querySelector(".failed")),
}));
/** @typedef {(typeof cards)[number]} Card */

/** The first option of a card's list is "no frame". @param {Card} card @returns {DOMStringMap | undefined} */
const frameOf = (card) => frames[card.choice.selectedIndex - 1]?.dataset;

/** @param {Card} card */
function draw(card) {
  const frame = frameOf(card);
  card.picture.hidden = !frame;
  if (frame) Object.assign(card.picture, { src: frame.picture, width: frame.width, height: frame.height });
  card.rings.setAttribute("d", frame?.rings ?? "");
  const count = Number(frame?.lesions);
  card.lesions.textContent = frame ? `${count || "No"} lesion${count > 1 ? "s" : ""}` : "Not imported";
  const [, width, height] = (card.size.value.match(SIZE) ?? []).map(Number);
  const [x, y] = (card.figure.dataset.reach ?? "").split(" ").map(Number);
  if (width && height) card.dots.setAttribute("viewBox", `0 0 ${width} ${height}`);
  card.dots.classList.toggle("unsized", !(width && height));
  const outside = x > width || y > height ? "Some clicks lie outside this size." : "";
  const unread = card.size.value ? "Write the size as width × height." : "";
  card.fault.textContent = !frame ? "" : width && height ? outside : unread;
}

/** Qualtrics keeps a picture's shape, so the height follows. @param {Card} card @param {number} width */
function resize(card, width) {
  const frame = frameOf(card);
  if (frame && width > 0)
    card.size.value = `${width} × ${Math.round((width * Number(frame.height)) / Number(frame.width))}`;
  draw(card);
}

/** @param {Card} card */
function rematch(card) {
  Object.assign(card.source, { textContent: "set by you", className: "badge" });
  resize(card, parseInt(card.size.value || everyWidth.value));
}

function listUnmatched() {
  const taken = new Set(cards.map((card) => card.choice.value));
  const names = frames.map((frame) => frame.value).filter((name) => !taken.has(name));
  unmatched.hidden = !names.length;
  unmatched.textContent = `Every frame needs a question. Still without one: ${names.join(", ")}.`;
}

/** One practice question too many shifts every guess after it. @param {number} from */
function matchOnwards(from) {
  const taken = new Set(cards.slice(0, from + 1).map((card) => card.choice.value));
  const start = cards[from].choice.selectedIndex;
  const spare = [...frames.slice(start), ...frames.slice(0, start)].filter(
    (frame) => !taken.has(frame.value),
  );
  cards.slice(from + 1).forEach((card, index) => {
    card.choice.value = spare[index]?.value ?? "";
    rematch(card);
  });
  cards[from].onwards.hidden = true;
  listUnmatched();
}

/** The page names each frame once, and not once for every question. @param {Card} card */
function offerFrames({ choice }) {
  const chosen = choice.value;
  const options = frames.map(({ value }) => new Option(value, value, value === chosen, value === chosen));
  choice.replaceChildren(choice.options[0], ...options);
  choice.value = chosen;
}

cards.forEach((card, index) => {
  offerFrames(card);
  card.size.addEventListener("input", () => draw(card));
  card.onwards.addEventListener("click", () => matchOnwards(index));
  card.choice.addEventListener("change", () => {
    rematch(card);
    card.onwards.hidden = index === cards.length - 1;
    listUnmatched();
  });
});
everyWidth.addEventListener("input", () => cards.forEach((card) => resize(card, parseInt(everyWidth.value))));
lesionsOnly.addEventListener("change", () => {
  for (const card of cards) card.figure.hidden = lesionsOnly.checked && !Number(frameOf(card)?.lesions);
});
listUnmatched();

for (const factor of document.querySelectorAll("[data-factor]")) {
  const question = /** @type {HTMLSelectElement} */ (factor.querySelector("select"));
  question.addEventListener("change", () => {
    for (const answers of factor.querySelectorAll("fieldset"))
      answers.hidden = answers.disabled = answers.dataset.question !== question.value;
  });
}

// Enter after typing a size must not start the import.
for (const input of [everyWidth, ...cards.map((card) => card.size)])
  input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());

export {};
