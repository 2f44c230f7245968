"""Matching a name as someone typed it to a frame's name."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable
from difflib import get_close_matches

IMAGE_EXTENSIONS = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".webp", ".gif", ".pgm", ".ppm"}
)
NEIGHBOURS = 5
MAX_HINTS = 200  # Each is slow to find, and a message lists fewer.


def fold(text: str) -> str:
    """A name without the differences that file systems and typists ignore."""
    return unicodedata.normalize("NFC", text.strip().casefold())


class FrameNames:
    """A set of names to look others up in.

    >>> names = FrameNames(["polyp_01"])
    >>> names.find("Polyp_01.PNG"), names.find("polyp 1"), names.suggest("polyp 1")
    ('polyp_01', None, ' Did you mean "polyp_01"?')
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        self._folded: dict[str, list[str]] = {}
        for name in sorted(self._exact):
            self._folded.setdefault(fold(name), []).append(name)
        self._outlines = {_outline(key): names[0] for key, names in self._folded.items()}
        self._forwards = sorted(self._folded)
        self._backwards = sorted(key[::-1] for key in self._folded)
        self._hints: dict[str, str] = {}

    def find(self, text: str) -> str | None:
        """The one name that `text` means, whatever its letter case, accents' encoding or extension."""
        for spelling in (text, _without_extension(text.strip())):
            if spelling in self._exact:
                return spelling
            if matches := self._folded.get(fold(spelling)):
                return matches[0] if len(matches) == 1 else None
        return None

    def suggest(self, text: str) -> str:
        """A sentence to end a message with, or "" when no name is close."""
        if text not in self._hints and len(self._hints) < MAX_HINTS:
            near = self.nearest(text)
            self._hints[text] = f' Did you mean "{near}"?' if near else ""
        return self._hints.get(text, "")

    def nearest(self, text: str) -> str | None:
        """The name that `text` most resembles, if any does. It is a guess, for messages only."""
        key = _without_extension(fold(re.split(r"[/\\]", text)[-1]))
        if (outline := _outline(key)) and outline in self._outlines:
            return self._outlines[outline]
        # A slip leaves the start or the end intact, so only neighbours in those two orders are compared.
        candidates = _around(self._forwards, key) + [end[::-1] for end in _around(self._backwards, key[::-1])]
        close = get_close_matches(key, candidates, n=1, cutoff=0.75)
        return self._folded[close[0]][0] if close else None


def _without_extension(text: str) -> str:
    stem, dot, extension = text.rpartition(".")
    return stem if dot + extension.lower() in IMAGE_EXTENSIONS else text


def _outline(key: str) -> str:
    """Words and numbers only, without the leading zeros that spreadsheets drop."""
    return " ".join(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", key))


def _around(ordered: list[str], key: str) -> list[str]:
    at = bisect(ordered, key)
    return ordered[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS]
