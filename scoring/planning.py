"""From a pilot or a baseline: the interval width and the power that other numbers of readers and cases give."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from scoring.errors import InputError
from scoring.rules.frames import FrameSet
from scoring.stats.cases import effective_number
from scoring.stats.components import Components
from scoring.stats.intervals import MIN_READERS, Panel, case_counts, too_few_readers
from scoring.stats.verdict import DECIDING, DEFAULT_MARGIN, MOST_CASES, check_margin

# Effective cases of each kind. Fewer give no useful variance.
MIN_CASES = 5
USUAL_READERS = (5, 10, 20, 50, 100, 200)
HALF_WIDTH, POWER, ADVANTAGE = 5.0, 0.8, 2.0
NO_MODEL_ON_CLIPS = (
    "No plan is made for a model on clips: its false alarms come in runs, which those of readers cannot "
    "foretell."
)


@dataclass(frozen=True)
class Plan:
    """The pilot's size and its components. `cases` always counts every case, with lesions or without."""

    readers: int
    cases: int
    lesion_cases: int
    frames: int
    components: dict[str, Components]

    @property
    def fewest_cases(self) -> int:
        """The smallest study, in the pilot's mix of cases, for which a prediction is made."""
        return max(math.ceil(self.cases * MIN_CASES / one.cases) for one in self.components.values())

    def erring_as_readers(self) -> "Plan":
        """The plan for a model whose errors cluster within cases only as much as a reader's do."""
        own = {name: replace(one, model_trials=one.reader_trials) for name, one in self.components.items()}
        return replace(self, components=own)

    def half_width(self, readers: int, cases: int) -> dict[str, float]:
        """Half the 95% interval of the group's mean `sens` and `spec`, in percentage points."""
        self._check(readers, cases)
        return {name: one.half_width(readers, cases / self.cases) for name, one in self.components.items()}

    def power(self, readers: int, cases: int, margin: float = DEFAULT_MARGIN, advantage: float = 0) -> float:
        """The chance, from 0 to 1, of a `non_inferior` verdict on new cases.

        The model's true sensitivity and specificity exceed the group's by `advantage` points, up to 100.
        It is right or wrong on all of a case at once, as the verdict allows for, whatever the readers did.
        """
        self._check(readers, cases)
        check_margin(margin)
        if not -100 <= advantage <= 100:
            raise InputError(f"The advantage is {advantage:g}. Give percentage points, from -100 to 100.")
        growth = cases / self.cases
        return math.prod(one.power(readers, growth, margin, advantage) for one in self.components.values())

    def cases_for_width(self, readers: int, half_width: float) -> int | None:
        """The fewest cases that bring both half-widths down to this, or None if MOST_CASES do not."""
        if not half_width > 0:
            raise InputError(f"The half-width is {half_width:g}. Give percentage points, above 0.")
        return fewest(
            lambda cases: max(self.half_width(readers, cases).values()) <= half_width, self.fewest_cases
        )

    def cases_for_power(
        self, readers: int, power: float = POWER, margin: float = DEFAULT_MARGIN, advantage: float = 0
    ) -> int | None:
        """The fewest cases that give this power, or None if MOST_CASES do not."""
        if not 0 < power < 1:
            raise InputError(f"The power is {power:g}. Give a chance between 0 and 1, such as 0.8.")
        return fewest(lambda cases: self.power(readers, cases, margin, advantage) >= power, self.fewest_cases)

    def ceiling(self, advantage: float) -> str:
        """A warning if the advantage would take the model past 100%, or else the empty string."""
        over = [DECIDING[name] for name, one in self.components.items() if one.mean + advantage > 100]
        return f"That advantage would pass 100% in {' and '.join(over)}, so 100% is used." if over else ""

    def table(
        self,
        half_width: float,
        power: float,
        margin: float,
        advantage: float,
        readers: Iterable[int] = USUAL_READERS,
    ) -> list[tuple[int, int | None, int | None]]:
        """For each number of readers: the fewest cases for the width, and for the power."""
        return [
            (n, self.cases_for_width(n, half_width), self.cases_for_power(n, power, margin, advantage))
            for n in readers
        ]

    def _check(self, readers: int, cases: int) -> None:
        if readers < MIN_READERS:
            raise InputError(f"Plan for at least {MIN_READERS} readers: fewer give no interval.")
        if cases < self.fewest_cases:
            raise InputError(
                f"Plan for at least {self.fewest_cases} cases: in this mix, fewer are too few to predict for."
            )


def fewest(enough: Callable[[int], bool], least: int) -> int | None:
    """The fewest cases from `least` upwards that are enough, or None if MOST_CASES are not."""
    short, ample = least - 1, max(MOST_CASES, least)
    if not enough(ample):
        return None
    while ample - short > 1:
        middle = (short + ample) // 2
        short, ample = (short, middle) if enough(middle) else (middle, ample)
    return ample


def require_cases(frames: FrameSet) -> None:
    if not frames.cases_known:
        raise InputError(
            f"Planning counts cases, and not every {frames.noun} has one (its patient or video)."
        )


def plan(frames: FrameSet, readers: Panel) -> Plan:
    """Estimate the variance components of a pilot's or a baseline's complete readings."""
    if frames.timings:
        raise InputError(NO_MODEL_ON_CLIPS)
    require_cases(frames)
    if why := too_few_readers(len(readers.tp)):
        raise InputError(f"These readings are too few to plan from. {why}")
    pilot = case_counts(frames, readers)
    for name, kind, sizes in (
        ("sensitivity", "lesions", pilot.cases.lesions),
        ("specificity", "lesion-free frames", pilot.cases.clear),
    ):
        if (worth := effective_number(sizes)) < MIN_CASES:
            raise InputError(
                f"Planning for {name} needs at least {MIN_CASES} cases with {kind}. Allowing for their "
                f"sizes, these readings have {math.floor(10 * worth) / 10:g}."
            )
    components = {metric: Components.of(pilot, metric) for metric in DECIDING}
    return Plan(len(readers.tp), frames.cases, frames.lesion_cases, len(frames.lesions), components)
