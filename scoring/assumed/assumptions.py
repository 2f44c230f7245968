"""What a plan assumes. The admin's form, the command's options and the checks are all made from these fields."""

from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any

from scoring.errors import InputError
from scoring.planning import ADVANTAGE, HALF_WIDTH, NO_MODEL_ON_CLIPS, POWER
from scoring.stats.intervals import MIN_READERS
from scoring.stats.verdict import DECIDING, DEFAULT_MARGIN

AIMS = {
    "precision": "How well do readers do?",
    "model": "Does a model match readers?",
    "paired": "Does AI or training help readers?",
}
ONE_READING = ("precision", "model")
PAPERS_EXPERTS = "the mean of the ClinExpPICCOLO paper's experts"
TWO_IN_THREE = "Two readers in three truly lie within this much of the average."


@dataclass(frozen=True)
class Input:
    """`source` says where the default comes from. Without one, it is a convention or a guess."""

    label: str
    help: str
    least: float
    most: float
    aims: tuple[str, ...] = tuple(AIMS)
    source: str = ""


def _input(default: float, about: Input) -> Any:
    return field(default=default, metadata={"input": about})


@dataclass(frozen=True, kw_only=True)
class Assumptions:
    """A case is a patient or a video. Points are percentage points. `endpoint` is the metric of a paired study.

    A model is right or wrong on all of a case at once, as the verdict allows for, unless it `errs_as_readers` do.
    """

    aim: str = "precision"
    clips: bool = False
    endpoint: str = "sens"
    errs_as_readers: bool = False
    readers: int = _input(
        40, Input("Readers", "Those who finish and are analysed, so invite more.", MIN_READERS, 10_000)
    )
    half_width: float = _input(
        HALF_WIDTH,
        Input("Precision, ± points", "Half the 95% interval that you want.", 0.1, 50, ("precision",)),
    )
    margin: float = _input(
        DEFAULT_MARGIN,
        Input(
            "Margin, points", "How far below the readers a model may fall and still match.", 0, 50, ("model",)
        ),
    )
    advantage: float = _input(
        ADVANTAGE,
        Input(
            "The model's lead, points", "How much better than the readers it truly is.", -50, 50, ("model",)
        ),
    )
    gain: float = _input(
        5, Input("Gain to detect, points", "The smallest that would matter to you.", 0.1, 99, ("paired",))
    )
    power: float = _input(
        100 * POWER,
        Input("Power, %", "The chance of showing it, if all is as assumed.", 50, 99, ("model", "paired")),
    )
    sensitivity: float = _input(
        86, Input("Sensitivity, %", "The share of lesions that readers find.", 1, 99, source=PAPERS_EXPERTS)
    )
    specificity: float = _input(
        74,
        Input("Specificity, %", "TN / (TN + FP). Every false point is an FP.", 1, 99, source=PAPERS_EXPERTS),
    )
    sensitivity_spread: float = _input(
        7, Input("Spread of sensitivity between readers, points", TWO_IN_THREE, 0, 40, ONE_READING)
    )
    specificity_spread: float = _input(
        10, Input("Spread of specificity between readers, points", TWO_IN_THREE, 0, 40, ONE_READING)
    )
    case_spread: float = _input(
        0.3,
        Input(
            "How much cases differ",
            "From 0, if all are equally hard, to 1, if every reader errs on the same ones. "
            "It is about the kappa between two readers.",
            *(0, 1, ONE_READING),
        ),
    )
    gain_spread: float = _input(
        4,
        Input(
            "Spread of the gain between readers, points",
            "Two readers in three truly gain within this much of the average.",
            *(0, 40, ("paired",)),
        ),
    )
    gain_case_spread: float = _input(
        0.1,
        Input(
            "How much the gain differs between cases",
            "From 0, if all gain alike, to 1, if every reader changes the same answers, as by copying an AI.",
            *(0, 1, ("paired",)),
        ),
    )
    repeatability: float = _input(
        0.4,
        Input(
            "How alike a reader's two readings are",
            "From 0, if unrelated, to 1. Try 0.4 for readings weeks apart, and 0.7 for a second look.",
            *(0, 1, ("paired",)),
        ),
    )
    with_lesion: int = _input(50, Input("Cases with a lesion, %", "A case is a patient or a video.", 5, 100))
    lesions: float = _input(
        3,
        Input(
            "Lesions in such a case",
            "On average. Count a lesion once for each picture or clip of it.",
            *(1, 50),
            source="the ClinExpPICCOLO paper's 21 in 7 videos",
        ),
    )
    clear: float = _input(
        2, Input("Lesion-free frames in a case", "On average, over all cases. Or clips.", 0, 50)
    )
    size_spread: float = _input(
        0.5,
        Input(
            "How much cases differ in size",
            "The standard deviation of those two numbers, over their mean. 0 if all cases are the same size.",
            *(0, 2),
        ),
    )
    likeness: float = _input(
        0.3,
        Input(
            "How alike one case's pictures are",
            "From 0, if each is as good as a new patient, to 1, if they are copies.",
            *(0, 1),
        ),
    )

    def __post_init__(self) -> None:
        if self.aim not in AIMS:
            raise InputError(f'The aim is "{self.aim}". Choose one of: {", ".join(AIMS)}.')
        if self.endpoint not in DECIDING:
            raise InputError(f'The endpoint is "{self.endpoint}". Choose one of: {", ".join(DECIDING)}.')
        for name, about in INPUTS.items():
            value, whole = getattr(self, name), name in WHOLE
            if not (isinstance(value, Real) and about.least <= float(value) <= about.most) or (
                whole and value % 1
            ):
                raise InputError(
                    f'"{about.label}" is {value!r}. Give a {"whole " if whole else ""}number from '
                    f"{about.least:g} to {about.most:,g}."
                )
        self._check_together()

    def _check_together(self) -> None:
        if self.clips and self.aim == "model":
            raise InputError(NO_MODEL_ON_CLIPS)
        if self.clips and "spec" in self.metrics:
            raise InputError("On clips, a plan is made for sensitivity alone: false alarms come in runs.")
        if self.clear < 1 and (self.clear or self.with_lesion < 100 or "spec" in self.metrics):
            raise InputError(
                f"Give at least 1 lesion-free {self.noun} in a case. 0 suits only a plan for sensitivity alone, "
                "in which every case has a lesion."
            )
        for metric in self.metrics:
            name, level = DECIDING[metric], self.level(metric)
            if self.aim == "paired" and level + self.gain > 100:
                raise InputError(
                    f"A {name} of {level:g}% cannot gain {self.gain:g} points. Lower one of them."
                )
            if self.aim == "model" and not 0 <= level + self.advantage <= 100:
                raise InputError(
                    f"The model's {name} would be {level + self.advantage:g}%. Change its lead, or the readers' {name}."
                )
            if self.aim != "paired" and self.spread(metric) ** 2 >= level * (100 - level):
                raise InputError(
                    f"Readers whose {name} averages {level:g}% cannot spread by {self.spread(metric):g} points. "
                    "Give a smaller spread."
                )
        if self.aim == "model" and self.advantage <= -self.margin:
            raise InputError(
                "A model that is truly at or below the margin cannot be shown to match. Raise its lead."
            )

    @property
    def noun(self) -> str:
        return "clip" if self.clips else "frame"

    @property
    def metrics(self) -> list[str]:
        """Those that the plan is for."""
        return [self.endpoint] if self.aim == "paired" else ["sens"] if self.clips else list(DECIDING)

    def uses(self, name: str) -> bool:
        """Whether the plan depends on this field."""
        if name not in INPUTS:
            return {"endpoint": "paired", "errs_as_readers": "model"}.get(name, self.aim) == self.aim
        others = tuple(word for metric, word in DECIDING.items() if metric not in self.metrics)
        return self.aim in INPUTS[name].aims and not name.startswith(others)

    def level(self, metric: str) -> float:
        """The readers' mean, without help."""
        return self.sensitivity if metric == "sens" else self.specificity

    def spread(self, metric: str) -> float:
        """The standard deviation of the readers' true values."""
        return self.sensitivity_spread if metric == "sens" else self.specificity_spread


INPUTS: dict[str, Input] = {one.name: one.metadata["input"] for one in fields(Assumptions) if one.metadata}
WHOLE = {one.name for one in fields(Assumptions) if one.type is int}
DEFAULTS = Assumptions()
