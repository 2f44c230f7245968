"""How the metrics of fatigue are written."""

from typing import NamedTuple

from scoring.rules.clips.reactions import HORIZON_SECONDS
from scoring.rules.metrics import ALARM_RATE, REACTION
from survey.results.fatigue import FALSE_POINTS, SECONDS


class Words(NamedTuple):
    """`name` and the units are for sentences, `heading` for tables and `title` for figures."""

    name: str
    heading: str
    title: str
    unit: str
    change_unit: str
    decimals: int


WORDS = {
    "sens": Words("sensitivity", "Sensitivity (%)", "Sensitivity (%)", "%", " points", 1),
    "diagnosis_acc": Words(
        "the accuracy of diagnoses", "Accuracy of diagnoses (%)", "Right diagnoses (%)", "%", " points", 1
    ),
    FALSE_POINTS: Words(
        "false points",
        "False points per 100 frames",
        "False points per 100",
        " per 100 frames",
        " per 100 frames",
        1,
    ),
    ALARM_RATE: Words(
        "false alarms", "False alarms a minute", "False alarms/min", " a minute", " a minute", 2
    ),
    SECONDS: Words("the time on a frame", "Time on a frame (s)", "Time on a frame (s)", " s", " s", 2),
    REACTION: Words(
        "the restricted mean reaction time",
        f"Mean reaction time (s), with a miss as {HORIZON_SECONDS:g} s",
        "Reaction time (s)",
        " s",
        " s",
        2,
    ),
}
