"""Matching files that each belong to one frame, such as masks, to the frames by name."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePath

from scoring.files.layouts.sorting import LABELME_FOLDER, stem_of
from scoring.files.layouts.words import FRAME_WORD, ROLE_WORD, Place, without
from scoring.files.names import FIRST_CHANNEL, FrameNames, fold

# ETIS calls the mask of 1.tif p1.tif.
PREFIX = re.compile(r"^(p(?=\d)|(mask|gt|label|seg|pred)([ _.-]|(?=\d)))", re.IGNORECASE)


class MaskFiles:
    """Mask files, true or predicted, matched to frames by name. A file's name may add any number of `suffix`.

    `doubled` has (frame, first file, later file). `strays` has the files that name no frame, each with the
    name that it implies. `author` is a folder that says whose the files are, and so is no video.
    """

    def __init__(
        self, files: Iterable[PurePath], frames: Iterable[str], suffix: re.Pattern[str], author: str = ""
    ) -> None:
        self.by_frame: dict[str, PurePath] = {}
        self.doubled: list[tuple[str, PurePath, PurePath]] = []
        self.strays: list[tuple[str, PurePath]] = []
        self._files, self._frames, self._suffix = list(files), list(frames), suffix
        self._author = fold(author)
        names, unmatched = FrameNames(self._frames), []
        for file in self._files:
            if frame := next(filter(None, map(names.find_file, self._spellings(file))), None):
                self._take(frame, file)
            else:
                unmatched.append(file)
        if unmatched:
            self._match_loosely(unmatched)

    def hint(self, frame: str) -> str:
        """For a frame without a mask: a sentence that suggests a stray, or "" if no name is close."""
        near = self._stray_names.nearest(frame)
        return f" If {self._stray_files[near]} is its mask, make the names agree." if near else ""

    def _take(self, frame: str, file: PurePath) -> None:
        if (other := self.by_frame.setdefault(frame, file)) is not file:
            self.doubled.append((frame, other, file))

    def _match_loosely(self, files: list[PurePath]) -> None:
        """Give "mask_1" to "1" or "image_1", unless its folder has masks under their frames' own names."""
        exact, plain = dict(self.by_frame), {frame: _without_frame_word(frame) for frame in self._frames}
        frames = {name: frame for frame, name in plain.items()}
        names = FrameNames(frames if len(frames) == len(plain) else ())
        by_file = {file.with_suffix(""): frame for frame, file in exact.items()}
        folders = {file.parent for file in by_file}
        for file in files:
            spellings = list(self._spellings(file))
            found = next(filter(None, (names.find_file(_without_prefix(one)) for one in spellings)), None)
            first = file.with_name(re.sub(r"_\d{4}$", FIRST_CHANNEL, file.stem))
            if first in by_file and not by_file[first].endswith("0000"):
                # a_0000 was taken for nnU-Net's spelling of "a", but a_0001 shows that it is one of several.
                self._take(by_file[first], file)
            elif found and frames[found] not in exact and file.parent not in folders:
                self._take(frames[found], file)
            else:
                self.strays.append((spellings[-1], file))

    def _spellings(self, file: PurePath) -> Iterator[str]:
        """The paths that a file's frame may have, from the most literal."""
        folders, stem = file.parts[:-1] if self._by_folder else (), stem_of(file)
        if self._author and self._author in (folded := list(map(fold, folders))):
            at = folded.index(self._author)
            folders = folders[:at] + folders[at + 1 :]
        yield from self._with_folders(folders, stem)
        if ROLE_WORD.fullmatch(stem) and file.parent.name:
            yield from self._with_folders(folders[:-1], LABELME_FOLDER.sub("", file.parent.name))
        while self._suffix.search(stem) and (shorter := self._suffix.sub("", stem)) != stem:
            yield from self._with_folders(folders, stem := shorter)

    def _with_folders(self, folders: Place, stem: str) -> Iterator[str]:
        yield "/".join([*folders, stem])
        # As in video1/unet/0000.png. A folder that wraps all of the files may still name their video.
        if folders and folders[-1] in self._last_folders:
            yield "/".join([*folders[:-1], stem])

    @cached_property
    def _by_folder(self) -> bool:
        return any("/" in frame for frame in self._frames)

    @cached_property
    def _last_folders(self) -> set[str]:
        """The name of the files' own folders, if there are several and all have the same."""
        parents = {file.parent for file in self._files}
        names = {parent.name for parent in parents}
        return names if len(parents) > 1 == len(names) else set()

    @cached_property
    def _stray_files(self) -> dict[str, PurePath]:
        return dict(self.strays)

    @cached_property
    def _stray_names(self) -> FrameNames:
        return FrameNames(self._stray_files)


def _without_frame_word(path: str) -> str:
    folders, slash, stem = path.rpartition("/")
    return folders + slash + without(FRAME_WORD, stem)


def _without_prefix(path: str) -> str:
    folders, slash, stem = path.rpartition("/")
    return folders + slash + PREFIX.sub("", stem)
