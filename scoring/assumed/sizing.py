"""The cases that a study needs under its assumptions, with other numbers of readers, and if things are worse."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from scoring.assumed import variances, wording
from scoring.assumed.assumptions import Assumptions
from scoring.errors import InputError
from scoring.planning import USUAL_READERS
from scoring.stats.intervals import MIN_READERS
from scoring.stats.verdict import DECIDING

PAPERS_FRAMES_A_MINUTE = 6.5


@dataclass(frozen=True)
class StudySize:
    """Every reader reads every case."""

    assumed: Assumptions

    @cached_property
    def cases(self) -> int | None:
        """The fewest that reach the aim, with a lesion or without. None if no number does with these readers."""
        a = self.assumed
        if a.aim == "paired":
            return variances.two_readings(a).cases_for_power(a.readers, a.gain, a.power / 100)
        plan = variances.one_reading(a)
        if a.aim == "model":
            return plan.cases_for_power(a.readers, a.power / 100, a.margin, a.advantage)
        return plan.cases_for_width(a.readers, a.half_width)

    @property
    def lesion_cases(self) -> int | None:
        return self.cases and math.ceil(self.cases * self.assumed.with_lesion / 100)

    @property
    def frames(self) -> int | None:
        """Or clips."""
        a = self.assumed
        return self.cases and round(self.cases * a.clear + (self.lesion_cases or 0) * a.lesions)

    def achieved(self, cases: int) -> float:
        """With so many cases: the power in percent or, for precision, the widest half-width in points."""
        a = self.assumed
        if a.aim == "paired":
            return 100 * variances.two_readings(a).power(a.readers, cases, a.gain)
        plan = variances.one_reading(a)
        if a.aim == "model":
            return 100 * plan.power(a.readers, cases, a.margin, a.advantage)
        return max(plan.half_width(a.readers, cases).values())

    def with_readers(self, readers: Iterable[int] = USUAL_READERS) -> list["StudySize"]:
        return [StudySize(replace(self.assumed, readers=n)) for n in sorted({*readers, self.assumed.readers})]

    @cached_property
    def if_worse(self) -> list["Worse"]:
        """Each assumption made worse in turn, and then all of them."""
        if not self.cases:
            return []
        changes = [(words, one) for words, one in _changes(self.assumed) if _is_possible(self.assumed, one)]
        together: dict[str, float] = {}
        for _, one in changes:
            together |= one
        if _is_possible(self.assumed, together):
            changes.append(("All of these at once", together))
        sizes = [(words, StudySize(replace(self.assumed, **one))) for words, one in changes]  # type: ignore[arg-type]
        return [Worse(words, size, size.achieved(self.cases)) for words, size in sizes]

    @property
    def answer(self) -> str:
        a = self.assumed
        if not self.cases:
            return f"No number of cases is enough with {a.readers} readers. Plan for more readers, or ask for less."
        return f"With {a.readers} readers, you need {self.cases:,} cases, {self.lesion_cases:,} of them with a lesion."

    @property
    def surplus(self) -> str:
        """Why a paired study has more power than was asked for, or "" if it has not."""
        if not (self.cases and self.assumed.aim == "paired"):
            return ""
        if (power := self.achieved(self.cases)) < self.assumed.power + 2:
            return ""
        return (
            f"That gives {min(power, 99):.0f}% power. With fewer cases, a more cautious test may apply, "
            "which gives too little."
        )

    @property
    def burden(self) -> str:
        """What that asks of each reader. Empty where the aim is out of reach."""
        if not self.frames:
            return ""
        times = 2 if self.assumed.aim == "paired" else 1
        reads = f"Each reader reads about {self.frames:,} {self.assumed.noun}s{' twice' * (times - 1)}"
        if self.assumed.clips:
            return f"{reads}."
        minutes = math.ceil(times * self.frames / PAPERS_FRAMES_A_MINUTE)
        advice = " Fewer frames from each case shorten that." * (
            minutes > 30 and self.frames > 2 * (self.cases or 0)
        )
        return f"{reads}: {minutes:,} minutes at the paper's pace of 65 in ten.{advice}"

    @property
    def paragraph(self) -> str:
        """For a grant or a protocol. Empty where the aim is out of reach."""
        return wording.paragraph(self) if self.cases else ""


@dataclass(frozen=True)
class Worse:
    """`achieved` is what the planned size then gives, and `size` what would be needed."""

    change: str
    size: StudySize
    achieved: float

    @property
    def outcome(self) -> str:
        return (
            f"±{self.achieved:.1f} points"
            if self.size.assumed.aim == "precision"
            else f"{self.achieved:.0f}% power"
        )


def _is_possible(assumed: Assumptions, change: dict[str, Any]) -> bool:
    try:
        return replace(assumed, **change) != assumed
    except InputError:
        return False


def _changes(a: Assumptions) -> Iterator[tuple[str, dict[str, float]]]:
    fewer = max(round(0.75 * a.readers), MIN_READERS)
    yield f"Only {fewer} readers finish", {"readers": fewer}
    # A percentage varies most at 50.
    levels = {DECIDING[one]: a.level(one) + max(min(50 - a.level(one), 5), -5) for one in a.metrics}
    yield " and ".join(f"{name} is {level:g}%" for name, level in levels.items()).capitalize(), levels
    if a.aim == "model":
        lead = a.advantage - min(2, (a.advantage + a.margin) / 2)
        yield f"The model's lead is {lead:g} points", {"advantage": lead}
        yield "The model finds or misses whole cases", {"errs_as_readers": False}
    if a.aim == "paired":
        yield f"The gain is only {0.75 * a.gain:g} points", {"gain": 0.75 * a.gain}
    else:
        yield (
            "Readers spread a quarter more",
            {f"{DECIDING[one]}_spread": 1.25 * a.spread(one) for one in a.metrics},
        )
    for name, words, value in (
        ("case_spread", "Cases differ more ({:g})", min(a.case_spread + 0.15, 1)),
        ("gain_spread", "Readers' gains spread by {:g} points", 1.25 * a.gain_spread),
        ("gain_case_spread", "The gain differs more between cases ({:g})", min(a.gain_case_spread + 0.15, 1)),
        ("repeatability", "A reader's two readings are less alike ({:g})", max(a.repeatability - 0.15, 0)),
        ("likeness", "One case's pictures are more alike ({:g})", min(a.likeness + 0.15, 1)),
    ):
        if a.uses(name):
            yield words.format(value), {name: value}


def plan_study(aim: str = "precision", **assumptions: Any) -> StudySize:
    """Size a study before any pilot. `aim` is `precision`, `model` or `paired`, and the rest are `Assumptions`.

    Bad input raises `InputError`, a `ValueError`.

    >>> plan_study("paired", gain=8).cases < plan_study("paired", gain=5).cases
    True
    """
    assumed = Assumptions(aim=aim, **assumptions)
    if unused := [name for name in assumptions if not assumed.uses(name)]:
        raise InputError(
            f'This plan, whose aim is "{aim}", does not use: {", ".join(unused)}. Check the aim and endpoint.'
        )
    return StudySize(assumed)
