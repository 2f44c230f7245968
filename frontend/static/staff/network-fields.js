// Shows a network's fields only while an .onnx file is chosen.

const fields = /** @type {HTMLFieldSetElement | null} */ (document.querySelector("[data-network]"));
const form = fields?.form;

if (fields && form) {
  const update = () => {
    const chosen = /** @type {File[]} */ (new FormData(form).getAll("files"));
    fields.hidden = !chosen.some((file) => /\.onnx$/i.test(file.name));
  };
  form.addEventListener("change", update);
  addEventListener("pageshow", update);
}

export {};
