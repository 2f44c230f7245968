"""Whether a source holds still frames or clips, and reading either."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePath
from statistics import median

from scoring.ambiguity import Ambiguous, Choice
from scoring.files.clips.layout import folder_roles, is_named_clip, is_video, sort_clip_files
from scoring.files.clips.numbering import numbers_in
from scoring.files.clips.source_clip import SourceClip
from scoring.files.details import tables_called
from scoring.files.folders import list_files, open_folder
from scoring.files.layouts.extras import some_of
from scoring.files.layouts.sorting import is_image
from scoring.files.layouts.videos import video_levels
from scoring.files.layouts.words import holds_masks
from scoring.files.names import fold
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.files.sources import SourceFrame, read_source

FEW = 10  # One file in so many of another kind is a stray.
RATES = (25, 30, 50, 60)
SEQUENCE = 20  # Folders with fewer numbered frames than this hold stills that were picked from a video.


def read_stimuli(
    path: Path,
    name: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    require_truth: bool = False,
) -> Iterator[SourceFrame | SourceClip]:
    """As `read_source`, for a folder, a zip or one video. Keep nothing until the iterator has ended."""
    name = name or path.resolve().name
    if is_video(path) and path.is_file():
        yield from _read_clips(path, name, progress, options, require_truth)
        return
    with open_folder(path, name) as folder:
        if has_clips(folder, options):
            yield from _read_clips(folder, name, progress, options, require_truth)
        else:
            yield from read_source(folder, name, progress, options=options, require_truth=require_truth)


def _read_clips(
    path: Path,
    name: str,
    progress: Callable[[int, int], None] | None,
    options: ReadOptions,
    require_truth: bool,
) -> Iterator[SourceClip]:
    # Here, so that a source of still frames does not wait for what only clips need.
    from scoring.files.clips.encoding import read_clips

    return read_clips(path, name, options, require_truth, progress)


def has_clips(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> bool:
    """For a folder or a video. Images are still frames unless the user says otherwise, or answers so."""
    if not path.is_dir():
        return is_video(path)
    if options.stills or options.videos or options.fps is not None:
        return not options.stills
    files = [file.relative_to(path) for file in list_files(path)]
    of_frames, images = tables_called("frames", files), list(filter(is_image, files))
    if tables_called("clips", files) and not of_frames:
        return True
    videos = list(filter(is_video, files))
    stills = _without_masks(videos, images) if videos else images
    if videos and FEW * len(stills) <= len(images) - len(stills):
        return True
    if not of_frames:
        _ask_about_sequences(images, options)
        if options.ask and FEW * len(videos) > len(stills):
            raise _mixed(videos, stills)
    return False


def _without_masks(videos: Sequence[PurePath], images: Sequence[PurePath]) -> Sequence[PurePath]:
    of_masks = {folder for folder, own in folder_roles(videos, images).items() if holds_masks(own)}
    return [file for file in images if file.parent not in of_masks]


def _mixed(videos: Sequence[PurePath], stills: Sequence[PurePath]) -> Ambiguous:
    found = "There are both videos and still pictures, and a study holds only one kind."
    choices = [
        Choice("The videos, as clips", f"{some_of(videos)}.", {"videos": True}),
        Choice("The still pictures", f"{some_of(stills)}.", {"stills": True}),
    ]
    return Ambiguous(found, f"{found} What should readers see?", choices)


def _ask_about_sequences(images: Sequence[PurePath], options: ReadOptions) -> None:
    """Numbered frames in folders, as public video sets come. A command asks only about those in "clips"."""
    folders = {file.parent for file in images}
    in_clips = any(fold(folder.parent.name) == "clips" and is_named_clip(folder) for folder in folders)
    if not (in_clips or options.ask) or not all(map(numbers_in, images[:SEQUENCE])):
        return
    clips = sort_clip_files(images, "").clips.values()
    videos = video_levels({clip.place for clip in clips})
    sizes = [len(clip.pictures) for clip in clips if in_clips or clip.place in videos]
    if not sizes or not (in_clips or median(sizes) >= SEQUENCE):
        return
    found = f"{next(iter(clips)).path} holds numbered frames, as from a video."
    stills = Choice("Still frames", "Readers see each picture by itself.", {"stills": True})
    rates = [
        Choice(
            f"Clips of {fps} frames a second",
            f"A folder plays for about {median(sizes) / fps:.3g} s.",
            {"fps": fps},
        )
        for fps in RATES
    ]
    raise Ambiguous(
        f'{found} Clips need their rate: give --fps, or a column "fps" in clips.csv. For still frames, add --stills.',
        f"{found} What should readers see? For clips of another rate, send the files again with a clips.csv "
        'that has the columns "clip" and "fps".',
        [stills, *rates],
    )
