// The names by which commands are bound to keys.

/** As in a `Command`'s keys. @param {KeyboardEvent} event */
export function keyName({ key, ctrlKey, metaKey, shiftKey }) {
  const modifiers = ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}` : "";
  return modifiers + (key.length === 1 ? key.toUpperCase() : key);
}
