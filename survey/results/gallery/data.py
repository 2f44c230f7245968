"""What the gallery needs from an analysis, small enough to load for every picture."""

import io
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from scoring.rules.calibration import DEVICES
from scoring.rules.metrics import percent

if TYPE_CHECKING:
    from survey.results.analysis import Analysis
from survey.site.text import plural


@dataclass(frozen=True)
class GalleryData:
    """The included readers' points and counts, and the models' points.

    A cell is a group and a device: `readers`, `found` and `false` have a row for each.
    """

    frame_ids: NDArray[np.int64]
    lesions: NDArray[np.intp]
    groups: NDArray[np.str_]
    allowed: NDArray[np.float64]
    readers: NDArray[np.intp]
    found: NDArray[np.intp]
    false: NDArray[np.intp]
    cell: NDArray[np.int16]
    frame: NDArray[np.int32]
    xy: NDArray[np.float32]
    models: NDArray[np.str_]
    model_points: NDArray[np.float64]

    @classmethod
    def of(cls, analysis: "Analysis") -> "GalleryData":
        points = analysis.facts.points
        cells = [group & device for group in analysis.groups.values() for device in analysis.devices.values()]
        kept = analysis.included[points.reader]
        of_models = [
            np.column_stack([np.full(len(one.points.frame), index), one.points.frame, one.points.xy])
            for index, one in enumerate(analysis.models)
        ]
        return cls(
            frame_ids=np.array([frame.id for frame in analysis.facts.frames]),
            lesions=analysis.facts.frame_set.lesions,
            groups=np.array(list(analysis.groups)),
            allowed=analysis.frame_tolerance,
            readers=np.array([cell.sum() for cell in cells]),
            found=np.array([analysis.counts.found[cell].sum(0) for cell in cells]),
            false=np.array([analysis.counts.fp[cell].sum(0) for cell in cells]),
            cell=np.argmax(cells, 0)[points.reader[kept]].astype(np.int16),
            frame=points.frame[kept].astype(np.int32),
            xy=points.xy[kept].astype(np.float32),
            models=np.array([one.model.name for one in analysis.models], str),
            model_points=np.vstack([np.empty((0, 4)), *of_models]),
        )

    def dump(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **vars(self))
        return buffer.getvalue()

    @classmethod
    def load(cls, content: bytes) -> "GalleryData":
        with np.load(io.BytesIO(content)) as arrays:
            return cls(**arrays)


@dataclass(frozen=True)
class FrameOutcome:
    """How readers did on a frame.

    `rates` gives each lesion's detection rate in percent; `missed` and `false` are per reader.
    """

    column: int
    rates: list[float | None]
    missed: float
    false: float | None


class Selection:
    """The readers of one group or device, or of all. `condition` is what pages call the data's."""

    def __init__(self, data: GalleryData, group: str = "", device: str = "", condition: str = "") -> None:
        self.data, self.condition = data, condition
        chosen = np.outer(
            [group in ("", name) for name in data.groups], [device in ("", name) for name in DEVICES]
        )
        self.cells = chosen.ravel()
        self.readers = int(data.readers[self.cells].sum())
        in_use = (chosen & (data.readers.reshape(chosen.shape) > 0)).any(0)
        self._devices = in_use if in_use.any() else chosen.any(0)
        self.label = ", ".join(filter(None, [condition, plural(self.readers, "reader"), group, device]))

    def chosen(self, column: int) -> NDArray[np.intp]:
        """The indices of these readers' points on a frame."""
        own = np.flatnonzero(self.data.frame == column)
        return own[self.cells[self.data.cell[own]]]

    def points(self, column: int) -> NDArray[np.float32]:
        return self.data.xy[self.chosen(column)]

    def tolerance(self, column: int) -> float:
        """The widest tolerance among these readers' devices."""
        return float(self.data.allowed[self._devices, column].max(initial=0))

    def outcomes(self) -> list[FrameOutcome]:
        rates = percent(self.data.found[self.cells].sum(0), self.readers)
        false = self.data.false[self.cells].sum(0) / max(self.readers, 1)
        return [
            FrameOutcome(
                column,
                [rate if self.readers else None for rate in own.tolist()],
                float(np.nansum(1 - own / 100)),
                float(false[column]) if self.readers else None,
            )
            for column, own in enumerate(np.split(rates, np.cumsum(self.data.lesions)[:-1]))
        ]
