"""How a baseline names its clips, their timing and their truth, and how a source is held to that."""

import hashlib
import zlib
from base64 import b64decode, b64encode
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from scoring.errors import refuse
from scoring.files.clip_dataset import DatasetClip
from scoring.rules.clips.runs import Runs
from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import Tracks
from scoring.video.limits import LEEWAY, MAX_CLIP_SECONDS, MAX_FPS

Entry = dict[str, Any]

# Containers round a video frame's time, some to a millisecond.
SAME_TIME = 0.002


def entry_of(tracks: Tracks, timing: Timing) -> Entry:
    """`identities` has each run's lesion, and no place. It turns the source's lesions into the study's."""
    runs = Runs.of(tracks)
    packed = zlib.compress(runs.lesion.astype("<u2").tobytes()) if tracks.count > 1 else b""
    return {
        "mask": _fingerprint(runs),
        "identities": b64encode(packed).decode(),
        "lesions": tracks.count,
        **asdict(timing),
    }


def timing_of(entry: Entry) -> Timing:
    """Raises ValueError or TypeError for one that no clip has."""
    length, seconds, times = entry["length"], float(entry["seconds"]), entry["frame_times"]
    if not (isinstance(length, int) and isinstance(entry["identities"], str)):
        raise TypeError
    if not (0 < seconds <= MAX_CLIP_SECONDS * LEEWAY and 0 < length <= MAX_CLIP_SECONDS * MAX_FPS * LEEWAY):
        raise ValueError
    timing = Timing(length, seconds, tuple(map(float, times)) if times else None)
    if len(timing.starts) != length or not (np.diff(timing.starts) >= 0).all():
        raise ValueError
    return timing


def _fingerprint(runs: Runs) -> str:
    flat = runs.flattened()
    table = np.vstack([flat.starts, flat.stops, flat.lesion]).astype("<i8")
    return hashlib.sha256("{}x{}x{}:".format(*runs.size, runs.length).encode() + table.tobytes()).hexdigest()


def _with_identities(clip: DatasetClip, entry: Entry) -> Runs:
    """The clip's runs, numbered as the baseline says if it has as many."""
    runs = Runs.of(clip.tracks())
    if not entry["identities"]:
        return replace(runs, lesion=np.ones_like(runs.lesion))
    try:
        numbers = zlib.decompressobj().decompress(b64decode(entry["identities"]), runs.lesion.nbytes + 1)
    except (ValueError, zlib.error):
        return runs
    return replace(runs, lesion=np.frombuffer(numbers, "<u2")) if len(numbers) == runs.lesion.nbytes else runs


def _as_published(clip: DatasetClip, entry: Entry) -> DatasetClip | str:
    """The clip with the baseline's timing and identities, or what is wrong with it."""
    timing, own = timing_of(entry), clip.timing
    if own.length != timing.length or abs(own.starts - timing.starts).max() > SAME_TIME:
        return (
            f"{clip.name} has {own.length:,} video frames in {own.seconds:g} s, and readers saw {timing.length:,} "
            f"in {timing.seconds:g} s, or at other times. For a folder of images, give an fps of {timing.fps:g}."
        )
    clip = replace(clip, timing=timing, is_confirmed=True)
    if (_fingerprint(Runs.of(clip.tracks())), len(clip.lesions)) == (entry["mask"], entry["lesions"]):
        return clip
    if _fingerprint(_with_identities(clip, entry)) == entry["mask"]:
        tracks = partial(lambda given: _with_identities(given, entry).flattened().tracks(), clip)
        if len(lesions := tracks().lesions()) == entry["lesions"]:
            return replace(clip, tracks=tracks, lesions=lesions)
    return (
        f"The truth of {clip.name} marks other pixels or lesions than the one that the readers were scored on. "
        "If the study chose among the masks' values, give the same --labels."
    )


def select_clips(
    listed: list[Entry], unused: list[str], given: list[DatasetClip], heading: str
) -> list[DatasetClip]:
    """The source's clips in the baseline's order. Any other clip, timing or truth is refused under the heading."""
    chosen: dict[int, DatasetClip] = {}
    problems, seen = [], set()
    for clip in given:
        free = [
            at for at, entry in enumerate(listed) if clip.fingerprint in entry["pixels"] and at not in chosen
        ]
        outcomes = {at: _as_published(clip, listed[at]) for at in free}
        fitting = [(at, own) for at, own in outcomes.items() if isinstance(own, DatasetClip)]
        chosen |= fitting[:1]
        seen.update([at for at, _ in fitting[:1]] or free)
        if free and not fitting:
            problems.append(str(outcomes[free[0]]))
        elif not free and clip.fingerprint not in unused:
            problems.append(
                f"{clip.name} is not one of its clips, is there twice, or was cut or encoded again."
            )
    if missing := len(listed) - len(seen):
        problems.append(f"Clips of the baseline that are missing: {missing} of {len(listed)}.")
    refuse(heading, problems)
    return [chosen[at] for at in range(len(listed))]
