"""A set of frames, as far as counting needs it: each one's number of lesions, and its case."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.timing import Timing

Size = tuple[int, int]  # Width and height.

INDEPENDENT_FRAMES = "each frame without a case is from a different patient"


@dataclass(frozen=True)
class FrameSet:
    """Per frame: its number of lesions and the index of its case.

    Lesions are numbered through the whole set, frame after frame. Unless `cases_known`, any two frames may
    be of one patient, and nothing can be claimed about new cases. Where the frames are clips, `timings` has one
    for each.
    """

    lesions: NDArray[np.intp]
    case: NDArray[np.intp]
    cases_known: bool = True
    timings: tuple[Timing, ...] = ()

    @classmethod
    def build(
        cls,
        lesions: Sequence[int],
        cases: Sequence[str] | None = None,
        independent: bool = False,
        timings: Sequence[Timing] = (),
    ) -> "FrameSet":
        """Number the named cases. A frame without one counts as its own; `independent` says that it truly is."""
        keys = [case or frame for frame, case in enumerate(cases or [""] * len(lesions))]
        index = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        known = independent or all(isinstance(key, str) for key in keys)
        return cls(
            np.array(lesions, np.intp), np.array([index[key] for key in keys], np.intp), known, tuple(timings)
        )

    @property
    def noun(self) -> str:
        return "clip" if self.timings else "frame"

    @property
    def cases(self) -> int:
        return len(set(self.case))

    @property
    def lesion_cases(self) -> int:
        return len(set(self.case[self.lesions > 0]))

    @property
    def first_lesion(self) -> NDArray[np.intp]:
        return np.cumsum(self.lesions) - self.lesions

    @property
    def frame_of_lesion(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.lesions)), self.lesions)

    @property
    def seconds(self) -> NDArray[np.float64]:
        """Each clip's length."""
        return np.array([timing.seconds for timing in self.timings])

    def take(self, chosen: NDArray[np.intp]) -> "FrameSet":
        """The frames with these indices, as a set of their own."""
        timings = tuple(self.timings[one] for one in chosen.tolist()) if self.timings else ()
        case = np.unique(self.case[chosen], return_inverse=True)[1]
        return FrameSet(self.lesions[chosen], case, self.cases_known, timings)

    def by_lesion(self) -> "FrameSet":
        """Each lesion as if it had a frame to itself, in its own case."""
        return replace(self.take(self.frame_of_lesion), lesions=np.ones_like(self.frame_of_lesion))

    def times_of(self, clip: NDArray[np.intp], video_frame: NDArray[np.intp]) -> NDArray[np.float64]:
        """The seconds into these clips at which these video frames begin."""
        lengths = np.array([timing.length for timing in self.timings])
        starts = np.concatenate([timing.starts for timing in self.timings])
        return starts[(lengths.cumsum() - lengths)[clip] + video_frame]


def case_name(case: object) -> str:
    """A case as text. A missing one, which pandas gives as NaN or NA, is empty and joins no frames."""
    return "" if case is None or str(case) in ("nan", "<NA>") else str(case).strip()
