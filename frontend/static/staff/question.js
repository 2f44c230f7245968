// A question's form shows only what its kind needs, and offers its own choices as the answers that end the study.

const form = /** @type {HTMLFormElement} */ (document.querySelector("#question"));
/** @param {string} selector */
const all = (selector) => [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll(selector))];
/** @param {HTMLInputElement} field */
const linesOf = (field) => field.value.split("\n").flatMap((line) => line.trim() || []);

const [[kind], [choices], [ending], [control]] = ["kind", "choices_", "screens_out", "shown_if"].map((name) =>
  all(`[name^=${name}]`),
);
const boxes = Object.assign(document.createElement("div"), { className: "inline" });
let offered = linesOf(choices);

function showFields() {
  const isGrid = kind.value === "grid";
  for (const part of all("[data-kinds]")) part.hidden = !part.dataset.kinds?.includes(kind.value);
  for (const { labels } of all("[name^=choices_]"))
    if (labels) labels[0].textContent = isGrid ? "Scale, one step a line" : "Choices, one a line";
  for (const box of all("[name=shown_for]"))
    /** @type {HTMLElement} */ (box.closest("div")).hidden = !box.value.startsWith(`${control.value}:`);
  all("#condition")[0].hidden = !control.value;
}

/** A tick follows its line while that is typed over. One whose line is gone stays, for the server to judge. */
function offerChoices() {
  const lines = linesOf(choices);
  const [gone, added] = [
    offered.filter((one) => !lines.includes(one)),
    lines.filter((one) => !offered.includes(one)),
  ];
  if (gone.length === 1 && added.length === 1 && linesOf(ending).includes(gone[0]))
    ending.value = linesOf(ending)
      .map((one) => (one === gone[0] ? added[0] : one))
      .join("\n");
  offered = lines;
  const ticked = linesOf(ending);
  const labels = [...new Set([...lines, ...ticked])].map((value) => {
    const label = document.createElement("label");
    const box = Object.assign(document.createElement("input"), { type: "checkbox", value });
    box.checked = ticked.includes(value);
    label.append(box, ` ${value}`);
    return label;
  });
  boxes.replaceChildren(...labels);
}

for (const [name, kinds] of Object.entries({ rows_: "grid", choices_: "single multiple grid" }))
  for (const field of all(`[name^=${name}]`)) field.closest("div")?.setAttribute("data-kinds", kinds);
boxes.setAttribute("role", "group");
boxes.setAttribute("aria-label", ending.labels?.[0].textContent ?? "");
ending.hidden = true;
ending.after(boxes);
boxes.addEventListener("input", () => {
  ending.value = all("[role=group] :checked:not([name])")
    .map((box) => box.value)
    .join("\n");
});
for (const field of [choices, ending]) field.addEventListener("input", offerChoices);
form.addEventListener("change", showFields);
// A reset takes effect after its event.
form.addEventListener("reset", () => setTimeout(() => [showFields(), offerChoices()]));
addEventListener("pageshow", showFields);
showFields();
offerChoices();

export {};
