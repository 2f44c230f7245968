"""Zips of a study's clips, as readers saw them, and of their truth."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.runs import Runs
from scoring.rules.clips.stacked import pixels
from scoring.rules.clips.tracks import Tracks
from scoring.rules.lesions import MIN_LESION_AREA
from survey.baselines.mask_files import mask_png
from survey.baselines.zips import Entry, StoredFile, Streamed, csv_bytes
from survey.studies import blanking
from survey.studies.clips import read_tracks
from survey.studies.models import Annotation, Stimulus

BOX_COLUMNS = ("clip", "video_frame", "lesion", "xmin", "ymin", "xmax", "ymax")


def clips_alone(named: Mapping[str, Stimulus]) -> Streamed:
    """With a table of what the files themselves tell, so that a team can check its count of video frames."""
    rows = [(name, clip.width, clip.height, clip.length, clip.seconds) for name, clip in named.items()]
    table = csv_bytes([("clip", "width", "height", "video_frames", "seconds"), *rows])
    return Streamed([("clips.csv", table), *(_video(name, clip) for name, clip in named.items())])


def clips_and_truth(clips: Sequence[Stimulus]) -> Streamed:
    """A source that gives the same lesions, identities and cases when it is imported."""
    rows = [("clip", "case", "modality", "lesions", "width", "height")] + [
        (clip.name, clip.case, clip.modality, None if clip.lesions else 0, clip.width, clip.height)
        for clip in clips
    ]
    # A video's odd side was stretched by a pixel, and the table then says what size the truth has.
    has_odd = any(clip.width % 2 or clip.height % 2 for clip in clips)
    table = csv_bytes(row if has_odd else row[:-2] for row in rows)
    videos = [_video(f"clips/{clip.name}", clip) for clip in clips]
    return Streamed(chain([("clips.csv", table)], videos, _truth(clips)))


def _video(name: str, clip: Stimulus) -> Entry:
    return f"{name}.mp4", StoredFile(blanking.video_name(clip))


def _truth(clips: Sequence[Stimulus]) -> Iterator[Entry]:
    boxed = []
    for clip in filter(lambda one: one.lesions, clips):
        tracks = read_tracks(clip)
        # The table has no way to leave identities open.
        is_open = clip.truth.identities == Annotation.Identities.LINKED
        runs = Runs.of(tracks).flattened()
        areas = _areas(tracks)
        is_boxes = clip.truth.form == Annotation.Form.BOXES and len(areas) == len(tracks.lesion)
        # A mask would lose a lesion that lies wholly or nearly behind another.
        is_hidden = np.count_nonzero(_areas(runs.tracks()) >= MIN_LESION_AREA) < len(areas)
        if (is_boxes or is_hidden) and not is_open:
            boxed.append((clip.name, np.column_stack([tracks.video_frame, tracks.lesion, tracks.rectangles])))
        else:
            yield from _masks(clip.name, runs, 0 if is_open else tracks.count)
    if boxed:
        rows = ((name, *row) for name, table in boxed for row in table.tolist())
        yield "boxes.csv", csv_bytes(chain([BOX_COLUMNS], rows))


def _areas(tracks: Tracks) -> NDArray[np.floating]:
    """Of each lesion in each video frame that shows it."""
    sightings = tracks.video_frame.astype(np.int64) * tracks.count + tracks.lesion
    return np.bincount(np.unique(sightings, return_inverse=True)[1], pixels(tracks.rectangles)).astype(float)


def _masks(name: str, runs: Runs, lesions: int) -> Iterator[Entry]:
    empty = mask_png(np.zeros(runs.size[::-1], np.uint16), lesions)
    for video_frame in range(runs.length):
        own = runs.labels(video_frame)
        yield (
            f"masks/{name}/{video_frame}.png",
            mask_png(own.to_array(), lesions) if own.starts.size else empty,
        )
