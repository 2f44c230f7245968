"""The clips and truth that `evaluate` scores a model on. None is encoded."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from scoring.files.clips.stored_tracks import decode_tracks
from scoring.files.options import ReadOptions
from scoring.rules.clips.linking import LINKED
from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import ClipLesion, Tracks
from scoring.rules.clips.video_frames import VideoFrames
from scoring.rules.frames import FrameSet, Size
from scoring.rules.ground_truth import GroundTruth
from scoring.video import clips as decoding


@dataclass(frozen=True)
class DatasetClip:
    """`fingerprint` is empty unless it was asked for. Identities from linking alone are not confirmed."""

    name: str
    source: decoding.Source
    size: Size
    timing: Timing
    case: str
    fingerprint: str
    tracks: Callable[[], Tracks]
    lesions: list[ClipLesion]
    is_confirmed: bool


@dataclass(frozen=True)
class ClipDataset:
    """Clips in the order of `frame_set`, and the warnings from reading them."""

    clips: list[DatasetClip]
    frame_set: FrameSet
    warnings: list[str]

    @cached_property
    def video(self) -> VideoFrames:
        names, sizes = [clip.name for clip in self.clips], [clip.size for clip in self.clips]
        return VideoFrames(names, sizes, self.frame_set.timings)

    def tracks(self, clip: int) -> Tracks:
        return self.clips[clip].tracks()

    def by_video_frame(self) -> GroundTruth:
        return self.video.truth([clip.lesions for clip in self.clips], self.tracks)


def read_clip_dataset(
    folder: Path,
    progress: Callable[[int, int], None] | None,
    fingerprint: bool,
    options: ReadOptions,
    name: str,
) -> ClipDataset:
    """Read a folder as `import_study` does. A baseline needs `fingerprint`."""
    # Here, since every baseline imports this module.
    from scoring.files.clips.checking import check_clips

    checked = check_clips(folder, name, options, require_truth=True, progress=progress)
    clips = [
        DatasetClip(
            clip.name,
            clip.source,
            clip.size,
            clip.timing,
            clip.detail.case,
            decoding.fingerprint(clip.source, clip.place) if fingerprint else "",
            tracks := partial(decode_tracks, clip.packed_tracks),
            tracks().lesions(),
            clip.identities != LINKED,
        )
        for clip in checked
    ]
    lesions, cases = [len(clip.lesions) for clip in clips], [clip.case for clip in clips]
    frame_set = FrameSet.build(lesions, cases, timings=[clip.timing for clip in clips])
    return ClipDataset(clips, frame_set, [warning for clip in checked for warning in clip.warnings])
