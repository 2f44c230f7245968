"""Finding and reading each clip's truth, whichever form it has."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files.clips.box_table import read_box_table
from scoring.files.clips.identities import ClipMarks
from scoring.files.clips.layout import ClipLayout, by_clip
from scoring.files.clips.masks import read_clip_masks
from scoring.files.clips.numbering import numbers_in, one_for_each
from scoring.files.clips.shapes import ANNOTATION_SUFFIXES, read_annotations, regions_of
from scoring.files.details import tables_called
from scoring.files.layouts.extras import some_of
from scoring.files.layouts.sorting import stem_of
from scoring.files.names import FrameNames
from scoring.files.options import ReadOptions
from scoring.rules.clips.timing import Timing
from scoring.rules.frames import Size

Regions = Iterator[tuple[str, ClipMarks | None]]


class TruthReader:
    """`sizes` and `timings` have the clips that can be read. `given` gathers those for which truth was meant.

    `video_frames` has the clip and the number of each video frame that a question about annotations may name.
    """

    def __init__(
        self,
        folder: Path,
        layout: ClipLayout,
        sizes: Mapping[str, Size],
        timings: Mapping[str, Timing],
        options: ReadOptions,
    ) -> None:
        self.folder, self.layout, self.sizes, self.timings, self.options = (
            folder,
            layout,
            sizes,
            timings,
            options,
        )
        self.given: set[str] = set()
        self.video_frames: dict[str, tuple[str, int]] = {}
        self.unreadable = False

    def regions(self, clear: set[str], step: Callable[[], None]) -> Regions:
        """One clip's at a time. Faults go to the layout's problems. Masks come before boxes, as the finer truth.

        The `clear` clips are said to show no lesion, and need none.
        """
        for read in (self._from_masks(step), self._from_table(), self._from_annotations(clear)):
            with self.listing_faults():
                yield from read

    @contextmanager
    def listing_faults(self) -> Iterator[None]:
        try:
            yield
        except Ambiguous:
            raise
        except InputError as error:
            self.layout.problems.append(str(error).replace("\n", "\n  "))

    def _in_order(self, files: Mapping[str, list[PurePath]], noun: str) -> dict[str, list[PurePath]]:
        ordered = {}
        for clip in (clip for clip in self.timings if clip in files):
            with self.listing_faults():
                length, pictures = self.timings[clip].length, self.layout.clips[clip].pictures
                ordered[clip] = one_for_each(files[clip], clip, length, noun, pictures)
        return ordered

    def _from_masks(self, step: Callable[[], None]) -> Regions:
        found, strays = by_clip(self.layout.masks, self.layout.clips, "mask")
        self.given.update(found)
        self.layout.problems += strays
        with read_clip_masks(self.folder, self._in_order(found, "mask"), self.options, step) as masks:
            self.layout.problems += masks.read.problems
            self.layout.notes += masks.read.warnings
            for clip in masks.files:
                with self.listing_faults():
                    yield clip, masks.regions(clip, self.sizes[clip])

    def _from_table(self) -> Regions:
        if not (tables := tables_called("boxes", self.layout.others)):
            return
        self.unreadable, name = True, str(tables[0])
        if len(tables) > 1:
            raise InputError(f"{' and '.join(map(str, tables))} each give boxes. Keep one.")
        names = FrameNames(self.layout.clips)
        table = read_box_table(self.folder / name, name, names, self.sizes, self.timings, self.options)
        self.unreadable = False
        self.layout.problems += table.problems
        self.layout.notes += table.notes
        if masked := [clip for clip, boxes in table.by_clip.items() if boxes and clip in self.given]:
            self.layout.notes.append(f'Where a clip has masks, as "{masked[0]}" has, {name} is not read.')
        clips = [clip for clip in self.sizes if clip in table.by_clip and clip not in self.given]
        self.given.update(table.by_clip)
        for clip in clips * (not table.problems):
            with self.listing_faults():
                yield clip, regions_of(name, table.by_clip[clip], self.sizes[clip])

    def _from_annotations(self, clear: set[str]) -> Regions:
        files = [file for file in self.layout.others if file.suffix.lower() in ANNOTATION_SUFFIXES]
        found, _ = by_clip(filter(numbers_in, files), self.layout.clips, "annotation")
        if unread := [file for clip in found.keys() - self._waiting() for file in found[clip]]:
            if passed := [file for clip in found.keys() & self.given for file in found[clip]]:
                self.layout.notes.append(
                    f"Not read, since their clips have other truth: {some_of(sorted(passed))}."
                )
            files = sorted(set(files) - set(unread))
        if (clear - found.keys()).issuperset(self._waiting()):
            return
        # A video's frames have no names but those of their annotations.
        videos = {clip: found[clip] for clip in self._waiting() if clip in found and not self._pictures(clip)}
        ordered = self._in_order(videos, "annotation")
        self.given.update(videos.keys() - ordered.keys())
        named = {
            clip: {f"{clip}/{stem_of(file)}": file for file in ordered.get(clip) or self._pictures(clip)}
            for clip in self._waiting()
        }
        self.video_frames = {name: (clip, at) for clip, own in named.items() for at, name in enumerate(own)}
        if not self.video_frames or not (
            read := read_annotations(self.folder, files, named, self.sizes, self.options)
        ):
            return
        self.layout.problems += read.problems
        self.layout.notes += read.warnings
        for clip, own in named.items():
            if not (marked := [read.by_frame[name] for name in own if name in read.by_frame]):
                continue
            self.given.add(clip)
            if bare := [file for name, file in own.items() if name not in read.by_frame]:
                self.layout.problems.append(
                    f'"{clip}" has {len(own):,} video frames, but only {len(marked):,} have an annotation. There is '
                    f"none for {some_of(bare)}. Give one for each video frame, empty where it shows nothing."
                )
            elif not read.problems:
                with self.listing_faults():
                    shapes = {at: one.shapes for at, one in enumerate(marked)}
                    yield clip, regions_of(str(marked[0].file.parent), shapes, self.sizes[clip])

    def _waiting(self) -> list[str]:
        return [clip for clip in self.sizes if clip not in self.given]

    def _pictures(self, clip: str) -> list[PurePath]:
        return list(self.layout.clips[clip].pictures)
