"""A folder or zip of frames and their truth, checked and read a few frames at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path, PurePath

from PIL import Image

from scoring.ambiguity import Ambiguous
from scoring.errors import refuse
from scoring.files.experts import read_each_expert
from scoring.files.kinds import FOLDER, other_kinds_in
from scoring.files.layouts import bare
from scoring.files.layouts.embedded import open_source
from scoring.files.layouts.extras import some_of
from scoring.files.layouts.frame_files import FrameFile, with_depths
from scoring.files.layouts.layout import Layout, read_layout
from scoring.files.layouts.missing import doubts_about_bare, missing_truth
from scoring.files.layouts.sorting import is_image
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.files.source_frames import FrameTask, read_frame
from scoring.files.source_frames import SourceFrame as SourceFrame
from scoring.files.source_questions import ask_if_bare, with_pictures
from scoring.files.source_truth import SourceTruth, from_masks, from_shapes
from scoring.parallel import map_in_parallel


@dataclass(frozen=True)
class FramePicture:
    """A frame in a source that is open."""

    folder: Path
    file: FrameFile

    def open(self) -> Image.Image:
        """The pixels that a study would store, as upright 8-bit sRGB."""
        return self.file.open(self.folder).image


@contextmanager
def open_frames(path: Path, name: str | None = None) -> Iterator[dict[str, FramePicture]]:
    """The frames of a source that `read_source` has accepted, by their names."""
    name = name or path.resolve().name
    with open_source(path, name) as (folder, files):
        frames, _ = with_depths(folder, read_layout(folder, files, name, DEFAULT_OPTIONS).frames)
        yield {frame: FramePicture(folder, file) for frame, file in frames.items()}


def read_source(
    path: Path,
    name: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    display: bool = True,
    fingerprint: bool = True,
    options: ReadOptions = DEFAULT_OPTIONS,
    require_truth: bool = False,
) -> Iterator[SourceFrame]:
    """Yield the frames in name order, and call `progress(done, total)` after each file.

    After a fault no more frames come: the rest are only checked, and one InputError lists every fault.
    So keep nothing until the iterator has ended. Warnings about the whole source come with the first frame.
    Without `display` a frame's `jpeg` is empty, and without `fingerprint` so is that. With `require_truth`,
    a frame that would need an outline is a fault.
    """
    name = name or path.resolve().name
    with open_source(path, name) as (folder, files):
        reader = _Reader(folder, name, read_layout(folder, files, name, options), options, progress)
        try:
            reader.read_truth()
            reader.check_frames_without_truth(require_truth)
            yield from reader.frames(display, fingerprint)
        except Ambiguous as ambiguity:
            # Nobody should answer a question about files that must be mended anyway.
            reader.refuse_problems()
            if not options.ask:
                raise
            frames = reader.layout.frames
            raise with_pictures(ambiguity, lambda frame: frames[frame].open(folder).image) from None
    reader.refuse_problems()


class _Reader:
    """One reading of a source, which gathers its faults and its notes."""

    def __init__(
        self,
        folder: Path,
        name: str,
        layout: Layout,
        options: ReadOptions,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self.folder, self.name, self.layout, self.options = folder, name, layout, options
        self.pairing, self.problems, self.notes = layout.pairing, layout.problems, layout.notes
        self.truth: SourceTruth | None = None
        self.experts: dict[str, SourceTruth] = {}
        experts = sum(is_image(file) for files in self.pairing.experts.values() for file in files)
        total, done = len(layout.frames) + len(self.pairing.masks.by_frame) + experts, count(1)
        self.step = (lambda: progress(next(done), total)) if progress else lambda: None

    def refuse_problems(self) -> None:
        refuse(f"{self.name} cannot be used yet:", self.problems)

    def read_truth(self) -> None:
        folder, pairing, options = self.folder, self.pairing, self.options
        if pairing.masks.by_frame or pairing.masks.strays:
            self.truth = from_masks(folder, pairing.masks.by_frame, pairing.frames, options, self.step)
            if unread := bare.truth_like(pairing.others, pairing.frames):
                self.notes.append(f"Not read, since there are masks: {some_of(unread)}.")
        else:
            self.truth = from_shapes(folder, pairing.others, pairing.frames, options)
        self.experts = read_each_expert(folder, pairing.experts, pairing.frames, options, self.step)
        for one in filter(None, [self.truth, *self.experts.values()]):
            self.problems += one.problems
            self.notes += one.warnings
        if self.truth and self.experts:
            self.notes.append(
                f"The source has truth of its own beside the experts'. Their {options.truth} is used only for "
                "frames that have no other."
            )

    def check_frames_without_truth(self, require_truth: bool) -> None:
        layout, authors = self.layout, list(filter(None, [self.truth, *self.experts.values()]))
        given = set().union(*(one.given for one in authors))
        without = [
            frame for frame, row in layout.details.frames.items() if frame not in given and row.lesions != 0
        ]
        if not without or layout.details.unreadable:  # The table may well excuse them.
            return
        if self.truth or (self.experts and require_truth):
            # A file that could not be read may well hold them.
            if not any(one.hint and one.problems and not one.by_frame for one in authors):
                self.problems[:0] = missing_truth(layout, without, self.truth.hint if self.truth else None)
            return
        doubts = doubts_about_bare(self.folder, layout, without, bool(authors))
        if require_truth:
            self.problems[:0] = [
                f'It holds {len(layout.frames)} images and no masks. Give the folder that has "images" beside '
                '"masks".',
                *(doubt.text for doubt in doubts),
            ]
            return
        self._confirm(doubts)
        if self.experts:
            files = [self.pairing.frames[frame] for frame in without]
            self.notes.append(f"Done by no expert, and so still in need of an outline: {some_of(files)}.")

    def frames(self, display: bool, fingerprint: bool) -> Iterator[SourceFrame]:
        pictures = self.layout.frames
        if (display or fingerprint) and not self.problems:
            pictures, warnings = with_depths(self.folder, pictures)
            self.notes += warnings

        def task(frame: str) -> FrameTask:
            marked = self.truth.by_frame.get(frame) if self.truth else None
            experts = {who: own.by_frame[frame] for who, own in self.experts.items() if frame in own.by_frame}
            file, detail = pictures[frame], self.layout.details.frames[frame]
            return FrameTask(frame, file, marked, experts, detail, display and not self.problems, fingerprint)

        files, like_masks = self.pairing.frames, []
        seen: dict[str, PurePath] = {}
        work = partial(read_frame, self.folder, self.options.truth)
        with map_in_parallel(work, map(task, self.layout.frames)) as outcomes:
            for done, outcome in enumerate(outcomes):
                self.step()
                if isinstance(outcome, str):
                    self.problems.append(outcome)
                elif not self.problems:
                    frame, file = outcome.frame, files[outcome.frame.name]
                    warnings = [*([] if done else dict.fromkeys(self.notes)), *frame.warnings]
                    if (twin := seen.setdefault(outcome.digest, file)) != file:
                        warnings.append(
                            f"{file} has the same pixels as {twin}, so readers will see it twice."
                        )
                    if outcome.like_mask:
                        like_masks.append(frame.name)
                    yield replace(frame, warnings=warnings)
        if like_masks and (doubt := bare.doubt_by_pixels(like_masks, files)):
            # Where every image is a mask, the frames may be there as a video.
            others = self.pairing.others if len(doubt.frames) == len(files) else []
            kinds = other_kinds_in(self.folder, others, FOLDER)
            self._confirm([replace(doubt, text=" ".join([doubt.text, *kinds]))])

    def _confirm(self, doubts: Sequence[bare.Doubt]) -> None:
        if doubts and not self.options.as_given:
            raise ask_if_bare(self.name, doubts)
