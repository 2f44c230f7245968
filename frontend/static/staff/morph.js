// Changing part of a page into a newer version of itself, touching only what differs.
// What is left alone keeps its focus, selection, scroll position and loaded pictures.

/** A form as the server sent it, apart from its token, which differs every time. @param {Element} form */
export function outline(form) {
  const controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input, select, textarea")]);
  const named = controls.filter((control) => control.name !== "csrfmiddlewaretoken");
  const copy = /** @type {Element} */ (form.cloneNode(true));
  for (const status of copy.querySelectorAll("[role=status]")) status.remove();
  const values = named.map((control) => [control.name, control.defaultValue ?? ""]);
  return JSON.stringify([form.getAttribute("action"), copy.textContent, values]);
}

/** Nodes of one key can be turned into each other. @param {Node} node */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  if (node.nodeName === "FORM") return outline(node);
  return node.id ? `#${node.id}` : `${node.nodeName}.${node.className}`;
}

/** @param {Node} shown @param {Node} fresh which loses the nodes that are new */
export function morph(shown, fresh) {
  if (shown.nodeName === "FORM" || shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element)) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  if (shown.matches("details.note")) fresh.toggleAttribute("open", shown.hasAttribute("open"));
  for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);

  /** @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (const child of shown.childNodes)
    unused.set(keyOf(child), [...(unused.get(keyOf(child)) ?? []), child]);
  const children = [...fresh.childNodes].map((child) => {
    const match = unused.get(keyOf(child))?.shift();
    if (match) morph(match, child);
    return match ?? child;
  });
  for (const child of [...unused.values()].flat()) child.remove();
  let next = shown.firstChild;
  for (const child of children) {
    // Moving an element resets it, so the text between elements gives way.
    while (child instanceof Element && child.parentNode === shown && next && !(next instanceof Element))
      next = next.nextSibling;
    if (child === next) next = next.nextSibling;
    else shown.insertBefore(child, next);
  }
}
