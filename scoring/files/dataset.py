"""The frames and masks that `evaluate` scores a model on, held in memory without the frames' pixels."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from scoring.files.images import fingerprints
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.files.sources import read_source
from scoring.rules.frames import FrameSet, Size
from scoring.rules.regions import RunLengthLabels


@dataclass(frozen=True)
class DatasetFrame:
    """One frame's truth. The fingerprints of its pixels and its mask are empty unless they were asked for."""

    name: str
    size: Size
    labels: RunLengthLabels
    fingerprint: str
    mask_fingerprint: str


@dataclass(frozen=True)
class Dataset:
    """Frames in the order of `frame_set`, and the warnings from reading them."""

    frames: list[DatasetFrame]
    frame_set: FrameSet
    warnings: list[str]

    @property
    def sizes(self) -> dict[str, Size]:
        """Each frame's (width, height) by its name, as `read_predictions` takes them."""
        return {frame.name: frame.size for frame in self.frames}

    def labels(self, frame: int) -> RunLengthLabels:
        return self.frames[frame].labels


def read_dataset(
    source: Path,
    progress: Callable[[int, int], None] | None = None,
    fingerprint: bool = False,
    options: ReadOptions = DEFAULT_OPTIONS,
    name: str | None = None,
) -> Dataset:
    """Read a folder or zip of frames and masks, as `import_study` does. A baseline needs `fingerprint`."""
    frames, lesions, cases, warnings = [], [], [], []
    for frame in read_source(
        source, name, progress, display=False, fingerprint=fingerprint, options=options, require_truth=True
    ):
        assert frame.truth
        mask = fingerprints.of_mask(frame.truth.labels) if fingerprint else ""
        size = frame.width, frame.height
        frames.append(DatasetFrame(frame.name, size, frame.truth.runs, frame.fingerprint, mask))
        lesions.append(len(frame.truth.lesions))
        cases.append(frame.case)
        warnings += frame.warnings
    return Dataset(frames, FrameSet.build(lesions, cases), warnings)
