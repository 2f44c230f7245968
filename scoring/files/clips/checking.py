"""A source of clips, checked and matched with its truth before any clip is encoded."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from PIL import Image

from scoring.ambiguity import Ambiguous, Choice
from scoring.errors import InputError, refuse
from scoring.files.clips.details import add_details
from scoring.files.clips.identities import identify
from scoring.files.clips.layout import ClipLayout, sort_clip_files
from scoring.files.clips.numbering import first_gap, in_order
from scoring.files.clips.stored_tracks import decode_tracks, encode_tracks
from scoring.files.clips.truth import TruthReader
from scoring.files.details import Detail, Details
from scoring.files.folders import list_files
from scoring.files.layouts.bare import truth_like
from scoring.files.layouts.extras import some_of
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.files.source_questions import with_pictures
from scoring.rules.clips.linking import SINGLE
from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import Tracks
from scoring.rules.clips.video_frames import parse_name
from scoring.rules.frames import Size
from scoring.video.clips import pictures, probe
from scoring.video.limits import check_count

# The admin's answers, in `ReadOptions.corrections`.
GAPS, BARE = "gaps in clips", "bare clips"
OTHER_RATE = 0.02  # 29.97 may be written as 30.


@dataclass
class CheckedClip:
    """`source` is its video file or its images, which play at `fps`. The rest is as in a `SourceClip`."""

    name: str
    source: Path | list[Path]
    place: str
    fps: float | None
    size: Size
    timing: Timing
    detail: Detail
    identities: str = ""
    form: str = "mask"
    warnings: list[str] = field(default_factory=list)
    packed_tracks: bytes = b""

    @property
    def tracks(self) -> Tracks | None:
        """They are unpacked for each use: those of 200 long clips would take gigabytes."""
        return decode_tracks(self.packed_tracks) if self.packed_tracks else None


def check_clips(
    path: Path,
    name: str,
    options: ReadOptions = DEFAULT_OPTIONS,
    require_truth: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> list[CheckedClip]:
    """The clips of a folder, or one video. One InputError lists every fault. Notes come with the first clip."""
    folder, files = (path, list_files(path)) if path.is_dir() else (path.parent, [path])
    layout = sort_clip_files([file.relative_to(folder) for file in files], name, bool(options.instances))
    if not layout.clips:
        fix = 'Put videos, or folders of numbered frames, in "clips".'
        refuse(f"{name} holds no clips:", [*layout.problems, fix])
    check_count(len(layout.clips), name)
    details, done, total = (
        add_details(folder, layout, options),
        count(1),
        len(layout.clips) + len(layout.masks),
    )
    step = (lambda: progress(next(done), total)) if progress else lambda: None
    clips = _probe(folder, layout, details, step)
    sizes, timings = ({name: getattr(clip, of) for name, clip in clips.items()} for of in ("size", "timing"))
    truth, heading = TruthReader(folder, layout, sizes, timings, options), f"{name} cannot be used yet:"
    try:
        _add_truth(clips, truth, step)
    except Ambiguous as ambiguity:
        # Nobody should answer a question about files that must be mended anyway.
        refuse(heading, layout.problems)
        raise (_with_pictures(ambiguity, clips, truth) if options.ask else ambiguity) from None
    if not (details.unreadable or truth.unreadable):
        layout.problems += _missing_truth(details, truth, require_truth)
    refuse(heading, layout.problems)
    _confirm(name, layout, clips, truth, options)
    checked = list(clips.values())
    checked[0].warnings[:0] = dict.fromkeys(layout.notes)
    return checked


def _probe(
    folder: Path, layout: ClipLayout, details: Details, step: Callable[[], None]
) -> dict[str, CheckedClip]:
    """The clips that can be read. The layout's pictures are put in order."""
    clips = {}
    for name, files in layout.clips.items():
        detail = details.frames[name]
        try:
            layout.clips[name] = files = replace(files, pictures=in_order(files.pictures))
            if detail.fps or not files.pictures:
                source = [folder / file for file in files.pictures] or folder / files.path
                fps = detail.fps if files.pictures else None
                found = probe(source, str(files.path), fps)
                clips[name] = clip = CheckedClip(
                    name, source, str(files.path), fps, _size(found.size, detail), found.timing, detail
                )
                if found.orientation > 1:
                    clip.warnings.append(
                        f"{files.path} is stored turned. It is shown upright, and any truth is taken to be for that."
                    )
                if detail.fps and abs(detail.fps / clip.timing.fps - 1) > OTHER_RATE:
                    clip.warnings.append(
                        f'{detail.place}: "fps" is {detail.fps:g}, but {files.path} plays at its own rate, '
                        f"which is {clip.timing.fps:.4g}."
                    )
        except InputError as error:
            layout.problems.append(str(error))
        step()
    return clips


def _size(stored: Size, detail: Detail) -> Size:
    """A study's download has an odd side stretched by a pixel, and the true size in its clips.csv."""
    width, height = (
        side - (side % 2 == 0 and detail.metadata.get(column) == str(side - 1))
        for side, column in zip(stored, ("width", "height"), strict=True)
    )
    return width, height


def _add_truth(clips: dict[str, CheckedClip], truth: TruthReader, step: Callable[[], None]) -> None:
    clear = {name for name, clip in clips.items() if clip.detail.lesions == 0}
    for name, regions in truth.regions(clear, step):
        if regions:
            with truth.listing_faults():
                clip = clips[name]
                tracks, clip.identities, said = identify(
                    name, clip.size, clip.timing.length, regions, clip.detail
                )
                clip.packed_tracks, clip.form, clip.warnings = (
                    encode_tracks(tracks),
                    regions.form,
                    clip.warnings + said,
                )
    for name, clip in clips.items():
        if name in clear - truth.given:
            clip.packed_tracks = encode_tracks(Tracks.of_labels(clip.size, clip.timing.length, []))
            clip.identities = SINGLE


def _missing_truth(details: Details, truth: TruthReader, required: bool) -> list[str]:
    """Where no clip has truth, they all come in bare. A clip that cannot be read may have some."""
    return [
        f'The clip "{name}" has no truth. Give its masks in masks/{name}, or its boxes in boxes.csv, or, if it '
        "shows no lesion, lesions = 0 in clips.csv."
        for name in truth.sizes
        if (truth.given or required) and name not in truth.given and details.frames[name].lesions != 0
    ]


def _confirm(
    name: str, layout: ClipLayout, clips: dict[str, CheckedClip], truth: TruthReader, options: ReadOptions
) -> None:
    """Stop at what may be right, but would give wrong results if it is not."""
    gaps = [f"In {one.path}, {gap}." for one in layout.clips.values() if (gap := first_gap(one.pictures))]
    if gaps and not (options.as_given or GAPS in options.corrections):
        found = " ".join([*gaps[:5], *[f"So they do in {len(gaps) - 5} more clips."] * (len(gaps) > 5)])
        detail = "Video frames that are missing take no time, so reaction times across a gap are too short."
        raise Ambiguous(
            f"{name} may lack video frames. {found} Add them, or split the clip. "
            "To play what is there, add --as-given.",
            f"Some video frames may be missing. {found}",
            [Choice("Play them as they are", detail, {"corrections": [GAPS]})],
        )
    layout.notes += [f"{gap} The video frames play one after another." for gap in gaps[:5]]
    unread = (
        []
        if truth.given
        else truth_like(layout.others, {clip: one.path for clip, one in layout.clips.items()})
    )
    bare = not all(clip.packed_tracks for clip in clips.values())
    if unread and bare and not (options.as_given or BARE in options.corrections):
        found = f"Some files may mark lesions, but are in no form that can be read: {some_of(unread)}."
        raise Ambiguous(
            f"{found} Give masks in masks/CLIP, or boxes in boxes.csv. To go on without truth, add --as-given.",
            f"{found} Truth is read from masks/CLIP, or from boxes.csv.",
            [Choice("Go on without truth", "You then outline the lesions here.", {"corrections": [BARE]})],
        )


def _with_pictures(ambiguity: Ambiguous, clips: dict[str, CheckedClip], truth: TruthReader) -> Ambiguous:
    def picture(name: str) -> Image.Image:
        clip, video_frame = truth.video_frames.get(name) or parse_name(name)
        (image,) = pictures(clips[clip].source, [video_frame], clips[clip].place)
        return image

    return with_pictures(ambiguity, picture)
