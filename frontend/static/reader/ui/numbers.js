// Numbers as readers type them.

/** Arabic, Persian, Devanagari, Bengali and Thai keyboards have digits of their own. @param {string} typed */
function latinDigits(typed) {
  return typed
    .replace(/[٠-٩۰-۹๐-๙]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/[०-९০-৯]/g, (digit) => String((digit.charCodeAt(0) % 16) - 6));
}

/**
 * The page's language does not tell which mark a reader uses for decimals.
 * @param {string} typed @returns {number | "not_number" | "ambiguous"}
 */
export function readNumber(typed) {
  const text = latinDigits(typed)
    .normalize("NFKC")
    .replace(/[\u061c\u200e\u200f]/g, "")
    .trim()
    .replace(/^[−–-]\s*/, "-")
    // Arabic has its own marks for decimals and thousands, and its own comma.
    .replace("٫", ".")
    .replace(/٬/g, "'")
    .replace(/،/g, ",");
  if (/^[-+]?[1-9]\d{0,2}[.,]\d{3}$/.test(text)) return "ambiguous";
  // Thousands are parted by one mark throughout, and the decimals by another.
  const grouped = /^[-+]?[1-9]\d{0,2}([ '’.,])\d{3}(\1\d{3})*((?!\1)[.,]\d*)?$/.exec(text);
  const plain = (grouped ? text.split(grouped[1]).join("") : text).replace(",", ".");
  return /^[-+]?(\d{1,12}(\.\d*)?|\.\d+)$/.test(plain) ? Number(plain) : "not_number";
}
