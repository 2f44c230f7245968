"""Users' names in figures: the fonts that can draw them, and lines that fit a width."""

import logging
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.textpath import text_to_path

# Matplotlib brings the first, which has Latin, Greek, Cyrillic, Arabic and Hebrew. The rest are used if installed.
FAMILIES = (
    "DejaVu Sans",
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Micro Hei",
    "Microsoft YaHei",
    "Arial Unicode MS",
    "Noto Sans Devanagari",
    "Noto Sans Bengali",
    "Noto Sans Tamil",
    "Noto Sans Thai",
    "Noto Sans Arabic",
)
POINTS_AN_INCH = 72

# Some of these have no bold, which Matplotlib would report for every heading.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


@cache
def families() -> list[str]:
    installed = set(fontManager.get_font_names())
    return [name for name in FAMILIES if name in installed]


@cache
def _drawable() -> frozenset[int]:
    fonts = (get_font(findfont(FontProperties(family=[name]))) for name in families())
    return frozenset(code for font in fonts for code in font.get_charmap())


def can_draw(text: str) -> bool:
    return text.isascii() or all(ord(letter) in _drawable() or not letter.isprintable() for letter in text)


def missing_font(texts: Iterable[str]) -> str:
    """A sentence to end a figure's note with, if one is needed."""
    if all(map(can_draw, texts)):
        return ""
    return (
        " The server has no font for some names, so PNG files and the Word file show boxes in their place. "
        "Use the SVG files, or have a font installed."
    )


def width(text: str, size: float) -> float:
    """In inches."""
    font = FontProperties(family=families(), size=size)
    return float(text_to_path.get_text_width_height_descent(text, font, False)[0]) / POINTS_AN_INCH


def wrapped(text: str, inches: float, size: float, most: int) -> list[str]:
    """At most so many lines, broken at spaces where there are any. An ellipsis ends what is too long."""
    rest, lines = " ".join(text.split()), list[str]()
    while width(rest, size) > inches:
        is_last = len(lines) == most - 1
        end = _fitting(rest, inches - is_last * width("…", size), size)
        if is_last:
            rest = rest[:end].rstrip() + "…"
            break
        end = space if (space := rest.rfind(" ", 0, end + 1)) > 0 else end
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return [isolated(line) for line in [*lines, rest]]


def _fitting(text: str, inches: float, size: float) -> int:
    """How many letters fit, and at least one."""
    return max(1, bisect_right(range(1, len(text) + 1), inches, key=lambda end: width(text[:end], size)))


def isolated(name: str) -> str:
    """Marks around right-to-left letters keep the numbers beside a name from being drawn into it."""
    is_right_to_left = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name)
    return f"\N{LEFT-TO-RIGHT MARK}{name}\N{LEFT-TO-RIGHT MARK}" if is_right_to_left else name
