"""What is kept of an export, and how it maps onto a study.

Drafts are stored as JSON, so the fields keep their names, and in a tuple their order.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

LEAVE_OUT = "leave-out"


class ExportedTrial(NamedTuple):
    """One heat map in one response. It is `assumed` when no timer or click shows that it was seen."""

    heat_map: int
    assumed: bool
    seconds: float | None
    clicks: list[tuple[int, int]]
    device: str


class Response(NamedTuple):
    """One reader's row. `answers` follow the summary's questions. `trials` are as shown, if `order_known`.

    `asked` has the cells that answer the study's own questions, by the name of their `AnswerColumn`. None is a code
    whose words are not known.
    """

    reader: str
    started: str
    ended: str
    answers: list[str]
    trials: list[ExportedTrial]
    order_known: bool = True
    asked: Mapping[str, str | None] = {}


@dataclass
class HeatMap:
    """A heat-map question and its clicks. `size` comes from the .qsf. `reach` is the greatest x and y clicked."""

    tag: str
    id: str
    text: str
    timed: bool
    size: tuple[int, int] | None = None
    clicks: int = 0
    most_clicks: int = 0
    reach: tuple[int, int] = (0, 0)
    sample: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class ExportedQuestion:
    """A question that is not a heat map. `labels` are the .qsf's, by code.

    `closed` is None if the export does not say whether readers could type.
    """

    tag: str
    id: str
    text: str
    closed: bool | None
    labels: dict[str, str] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)


@dataclass
class ExportSummary:
    """An export without its responses. Unless it is `labelled`, a number among the answers is a code."""

    name: str
    heat_maps: list[HeatMap]
    questions: list[ExportedQuestion]
    responses: int = 0
    labelled: bool = False
    left_out: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def answers(self, question: int | None) -> dict[str, int]:
        """How often each answer was given. A question that was not asked is one that nobody answered."""
        return {"": self.responses} if question is None else self.questions[question].counts

    @classmethod
    def load(cls, data: dict[str, Any]) -> "ExportSummary":
        export = cls(**data)
        # A draft that an earlier release stored may hold more.
        names = [one.name for one in fields(HeatMap)]
        export.heat_maps = [HeatMap(*map(one.get, names)) for one in data["heat_maps"]]
        export.questions = [ExportedQuestion(**one) for one in data["questions"]]
        return export


@dataclass
class Placement:
    """The frame that a heat map showed, if any, and the size that Qualtrics stored it at."""

    frame: str = ""
    size: tuple[int, int] | None = None
    frame_from: str = ""
    size_from: str = ""


@dataclass
class AnswerMapping:
    """A question, and the group or device that each of its answers stands for."""

    question: int | None
    values: dict[str, str]


@dataclass
class ImportMapping:
    """Which frame each heat map showed, and which answers give a reader's group and device.

    With `all_shown`, a reader who finished is taken to have seen the frames that have no timer.
    """

    placements: list[Placement]
    group: AnswerMapping
    device: AnswerMapping
    all_shown: bool = False

    @classmethod
    def load(cls, data: dict[str, Any]) -> "ImportMapping":
        placements = [Placement(**one) for one in data["placements"]]
        for placement in placements:
            # A draft that an earlier release stored may hold a size that nobody gave.
            if placement.size_from == "guess":
                placement.size, placement.size_from = None, ""
        return cls(
            placements, AnswerMapping(**data["group"]), AnswerMapping(**data["device"]), data["all_shown"]
        )
