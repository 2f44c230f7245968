"""A run's detections on clips, in a file for each clip. A study may have a million video frames."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from scoring.files.predicted.stored import StoredDetections, encode_detections
from scoring.rules.clips.video_frames import VideoFrames
from scoring.rules.detections import Detections
from survey.ai.models import ModelRun
from survey.studies import storage
from survey.studies.models import Stimulus


def video_frames_of(clips: Sequence[Stimulus], names: Iterable[str] = ()) -> VideoFrames:
    return VideoFrames(
        list(names) or [clip.name for clip in clips],
        [(clip.width, clip.height) for clip in clips],
        [clip.timing for clip in clips],
    )


def pack(run: ModelRun, clips: Sequence[Stimulus], found: Detections) -> None:
    """Give the run detections whose frame indices point into `video_frames_of(clips)`. Nothing is stored."""
    run.points, run.clip_files, run.unstored = [], {}, {}
    for clip, own in zip(clips, video_frames_of(clips).split(found), strict=True):
        run.unstored[str(clip.id)], digest = encode_detections(own)
        run.clip_files[str(clip.id)] = {"count": len(own.frame), "digest": digest}


@contextmanager
def storing_files(run: ModelRun) -> Iterator[None]:
    """Save the run inside the block. Open it before the transaction, which then need not wait for the disk."""
    if not run.unstored:
        yield
        return
    with storage.storing("frames") as store:
        for clip, content in run.unstored.items():
            entry_of(run, clip)["file"] = store(content, ".npz")
        run.unstored = None
        yield


def entry_of(run: ModelRun, clip_id: int | str) -> dict[str, Any]:
    assert run.clip_files is not None
    return run.clip_files[str(clip_id)]


def detections_on(run: ModelRun, clip_id: int) -> StoredDetections:
    unstored = run.unstored and run.unstored[str(clip_id)]
    return StoredDetections(unstored or storage.read(entry_of(run, clip_id)["file"]))
