"""Matching a name as someone typed it, or as a tool wrote it, to a frame's name."""

import re
import unicodedata
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property

from scoring.files.characters import visible
from scoring.files.layouts.words import Place, place_of
from scoring.video.limits import VIDEO_SUFFIXES

IMAGE_EXTENSIONS = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".webp", ".gif", ".pgm", ".ppm"}
)
NAMED_EXTENSIONS = IMAGE_EXTENSIONS.union(VIDEO_SUFFIXES)
NEIGHBOURS = 5
MAX_HINTS = 200  # Each is slow to find, and a message lists fewer.
SLASH = re.compile(r"[/\\]")
ROBOFLOW_ENDING = re.compile(r"(?:_(?:jpe?g|png|bmp|tiff?|webp))*\.rf\.[0-9a-z]{20,32}$", re.IGNORECASE)
FIRST_CHANNEL = "_0000"  # nnU-Net ends an image's name with this, and not its mask's.


def fold(text: str) -> str:
    """A name without the differences that file systems and typists ignore."""
    return unicodedata.normalize("NFC", visible(text).strip().casefold())


class FrameNames:
    """A set of names to look others up in. A name may begin with folders, as "video1/0000" does.

    >>> names = FrameNames(["polyp_01"])
    >>> names.find("Polyp_01.PNG"), names.find("polyp 1"), names.suggest("polyp 1")
    ('polyp_01', None, ' Did you mean "polyp_01"?')
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        self._folded: dict[str, list[str]] = {}
        for name in sorted(self._exact):
            self._folded.setdefault(fold(name), []).append(name)
        self._hints: dict[str, str] = {}
        self._first_files: dict[str, str] = {}

    def find(self, text: str) -> str | None:
        """The one name that a table's cell means, whatever its letter case, accents' encoding or extension.

        Many rows may name one frame, so nobody else would notice that two different files were taken for it.
        The second of those gives None.
        """
        if found := self._spelled(text):
            return _only(found)
        if (name := self.find_file(text)) is None:
            return None
        *place, stem = _key(text)
        if len(place) > name.count("/") or ROBOFLOW_ENDING.search(stem):
            first = self._first_files.setdefault(name, text)
            if _key(first) != _key(text):
                self._hints[text] = f' It and "{first}" cannot both be "{name}".'
                return None
        return name

    def find_file(self, path: str) -> str | None:
        """The one name that a file's path means, whatever other folders lead to it.

        The caller must refuse two files that give one name.

        >>> names = FrameNames(["video1/0000", "video2/0000"])
        >>> names.find_file(r"C:\\runs\\video2\\masks\\0000.png"), names.find_file("0000.png")
        ('video2/0000', None)
        """
        return _only(self.candidates(path))

    def candidates(self, path: str) -> list[str]:
        """Every name that a file's path could mean."""
        if found := self._spelled(path):
            return found
        file = SLASH.split(path)[-1]
        if not self._has_folders and (found := self._spelled(file)):
            return found
        *place, stem = _key(path)
        stems = [stem, stem.removesuffix(FIRST_CHANNEL)]
        if ROBOFLOW_ENDING.search(stem):
            stems.append(_as_in_roboflow(ROBOFLOW_ENDING.sub("", stem)) + ".rf")
        else:
            stems.append(_as_in_roboflow(stem) + ".original")
        whole, ends = self._by_key
        for stem in stems:
            key = (*place, stem)
            # Folders that the path has beyond the name's own are passed over, and so are those that it lacks.
            for names in (whole.get(key), ends.get(key), *(whole.get(key[at:]) for at in range(1, len(key)))):
                if names:
                    return names
        return []

    def suggest(self, text: str) -> str:
        """A sentence to end a message with, or "" when no name is close."""
        if text not in self._hints and len(self._hints) < MAX_HINTS:
            if len(several := self.candidates(text)) > 1:
                self._hints[text] = f' It could be "{several[0]}" or "{several[1]}": say which.'
            else:
                near = self.nearest(text)
                self._hints[text] = f' Did you mean "{near}"?' if near else ""
        return self._hints.get(text, "")

    def nearest(self, text: str) -> str | None:
        """The name that `text` most resembles, if any does. It is a guess, for messages only."""
        key = "/".join(_key(text)[-2 if self._has_folders else -1 :])
        outlines, forwards, backwards = self._by_likeness
        if (outline := _outline(key)) and outline in outlines:
            return outlines[outline]
        # A slip leaves the start or the end intact, so only neighbours in those two orders are compared.
        candidates = _around(forwards, key) + [end[::-1] for end in _around(backwards, key[::-1])]
        close = get_close_matches(key, candidates, n=1, cutoff=0.75)
        return self._folded[close[0]][0] if close else None

    def _spelled(self, text: str) -> list[str]:
        for spelling in (text, _without_extension(text.strip())):
            if spelling in self._exact:
                return [spelling]
            if matches := self._folded.get(fold(spelling)):
                return matches
        return []

    @cached_property
    def _has_folders(self) -> bool:
        return any("/" in name for name in self._exact)

    @cached_property
    def _by_key(self) -> tuple[dict[Place, list[str]], dict[Place, list[str]]]:
        """The names by each of their spellings, and by those spellings without their first folders."""
        whole, ends = defaultdict(list), defaultdict(list)
        channels = all(name.endswith(FIRST_CHANNEL) for name in self._exact)
        for name in sorted(self._exact):
            *folders, last = name.split("/")
            place, stem = [fold(folder) for folder in place_of(folders)], fold(last)
            stems = {stem, stem.removesuffix(FIRST_CHANNEL) if channels else stem}
            # Two of Roboflow's hashes never match: one may be a flipped copy of the other.
            if ROBOFLOW_ENDING.search(stem):
                stems.add(_as_in_roboflow(ROBOFLOW_ENDING.sub("", stem)) + ".original")
            else:
                stems.add(_as_in_roboflow(stem) + ".rf")
            for key in ((*place, one) for one in stems):
                whole[key].append(name)
                for at in range(1, len(key)):
                    ends[key[at:]].append(name)
            if place:
                whole[("_".join([*place, stem]),)].append(name)
        return whole, ends

    @cached_property
    def _by_likeness(self) -> tuple[dict[str, str], list[str], list[str]]:
        outlines = {_outline(key): names[0] for key, names in self._folded.items()}
        return outlines, sorted(self._folded), sorted(key[::-1] for key in self._folded)


def _only(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None


def _key(path: str) -> Place:
    *folders, stem = SLASH.split(_without_extension(path.strip()))
    return tuple(map(fold, (*place_of(folders), stem)))


def _as_in_roboflow(stem: str) -> str:
    """Roboflow turns spaces and punctuation into hyphens."""
    return re.sub(r"\W+", "-", stem).strip("-")


def _without_extension(text: str) -> str:
    stem, dot, extension = text.rpartition(".")
    return stem if dot + extension.lower() in NAMED_EXTENSIONS else text


def _outline(key: str) -> str:
    """Words and numbers only, without the leading zeros that spreadsheets drop."""
    return " ".join(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", key))


def _around(ordered: list[str], key: str) -> list[str]:
    at = bisect(ordered, key)
    return ordered[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS]
