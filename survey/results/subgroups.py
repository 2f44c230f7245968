"""The included readers and the models, scored again on the frames that share a value in a column of frames.csv.

Nothing is matched again and nobody is left out anew: a subgroup sums the main analysis's counts on its frames.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.mrmc import Values
from scoring.rules.clips.alarms import alarms_per_minute
from scoring.rules.clips.reactions import restricted
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import ALARM_RATE, METRICS, REACTION, group_means
from scoring.stats.answer_intervals import Measure
from scoring.stats.intervals import Interval, Intervals, Panel, case_counts, model_intervals
from survey.ai.scores import ModelScores
from survey.results.analysis import Analysis
from survey.results.answer_metrics import AnswerMetric, areas, rates
from survey.results.model_ratings import model_curves
from survey.studies.frame_columns import Column, columns_with_ranges

Mask = NDArray[np.bool_]
# The metrics that get intervals, where a study has them. Every metric gets its mean.
MAIN_METRICS = ("sens", "spec", ALARM_RATE, "auc", "wafroc", "diagnosis_acc")


class Summary(NamedTuple):
    """Of a group of `n` readers, or of a model. An undefined mean is NaN."""

    n: int
    means: dict[str, float]
    intervals: dict[str, Interval]


class Subgroup(NamedTuple):
    """The frames with one value, and by name each group's and each model's results on them."""

    value: str
    frames: FrameSet
    groups: dict[str, Summary]
    models: dict[str, Summary]


@dataclass(frozen=True)
class _Scores:
    """Of readings, or of one model: the counts of points, the seconds until each lesion was found, and the answers."""

    frames: FrameSet
    panel: Panel | None
    seconds: Values | None
    answers: dict[str, AnswerMetric]

    def among(self, only: Mask) -> "_Scores":
        frames = self.frames.take(np.flatnonzero(only))
        return _Scores(
            frames,
            self.panel and Panel(self.panel.tp[:, only], self.panel.fp[:, only]),
            None if self.seconds is None else self.seconds[:, only[self.frames.frame_of_lesion]],
            {
                name: replace(one, frames=frames, source=one.source.among(only))
                for name, one in self.answers.items()
            },
        )

    @cached_property
    def values(self) -> dict[str, Values]:
        found = {}
        if self.panel:
            totals = case_counts(self.frames, self.panel).totals
            found = {name: totals.metric(name) for name in METRICS}
            if self.seconds is not None:
                found[ALARM_RATE] = alarms_per_minute(self.frames, self.panel.fp)
                found[REACTION] = group_means(restricted(self.seconds).T)
        return found | {name: one.values for name, one in self.answers.items()}

    @cached_property
    def _measures(self) -> dict[str, Measure]:
        main = {name: one for name, one in self.answers.items() if name in MAIN_METRICS}
        return {name: Measure.of(self.frames, one.source) for name, one in main.items()}

    @property
    def _of_points(self) -> list[str]:
        return [name for name in MAIN_METRICS if name in self.values and name not in self.answers]

    def of_readers(self, members: Mask) -> Summary:
        found = {
            name: one.of_readers(members & self.answers[name].applies) for name, one in self._measures.items()
        }
        if self.panel:
            own = Intervals(self.frames, Panel(self.panel.tp[members], self.panel.fp[members]))
            found |= {name: own.of(name) for name in self._of_points}
        means = group_means(np.column_stack([values[members] for values in self.values.values()]))
        return Summary(int(members.sum()), dict(zip(self.values, means.tolist(), strict=True)), found)

    def of_model(self) -> Summary:
        found = model_intervals(self.frames, self.panel, self._of_points) if self.panel else {}
        found |= {name: one.of_model() for name, one in self._measures.items()}
        return Summary(1, {name: float(own[0]) for name, own in self.values.items()}, found)


@dataclass(frozen=True)
class Subgroups:
    """Of each condition of a study. Models are the same in all of them."""

    conditions: list[Analysis]

    @cached_property
    def columns(self) -> list[Column]:
        """Also those with too few or too many values to split by."""
        facts = self.conditions[0].facts
        return columns_with_ranges(facts.frames, facts.study.cut_points)

    @property
    def splitting(self) -> list[Column]:
        return [column for column in self.columns if column.splits]

    def of(self, analysis: Analysis) -> list[tuple[Column, list[Subgroup]]]:
        return self._by_condition[analysis.facts.condition.name]

    @cached_property
    def metrics(self) -> list[str]:
        """Those that readers have in any condition."""
        return list(dict.fromkeys(name for one in self.conditions for name in one.metrics_by_name))

    @cached_property
    def _by_condition(self) -> dict[str, list[tuple[Column, list[Subgroup]]]]:
        models = dict(self._models()) if self.splitting else {}
        of_models = {
            (column.name, value): {name: one.among(only).of_model() for name, one in models.items()}
            for column in self.splitting
            for value, only in _masks(column)
        }
        found: dict[str, list[tuple[Column, list[Subgroup]]]] = {}
        for analysis in self.conditions:
            readers, splits = _readers(analysis), found.setdefault(analysis.facts.condition.name, [])
            for column in self.splitting:
                splits.append((column, []))
                for value, only in _masks(column):
                    own = readers.among(only)
                    groups = {name: own.of_readers(members) for name, members in analysis.groups.items()}
                    splits[-1][1].append(Subgroup(value, own.frames, groups, of_models[column.name, value]))
        return found

    def _models(self) -> Iterator[tuple[str, _Scores]]:
        first = self.conditions[0]
        frames, takes_points = first.facts.frame_set, first.facts.condition.takes_points
        for at, one in enumerate(first.models):
            panel = Panel(one.counts.tp, one.counts.fp) if takes_points else None
            seconds = first.model_reactions[at].seconds if panel and frames.timings else None
            if (answers := self._areas(one)) or panel:
                yield one.model.name, _Scores(frames, panel, seconds, answers)

    def _areas(self, model: ModelScores) -> dict[str, AnswerMetric]:
        facts = self.conditions[0].facts
        curves = model_curves(facts, model) if "auc" in self.metrics else {}
        applies = np.array([True])
        return {
            name: AnswerMetric(facts.frame_set, roc, applies)
            for name, roc in curves.items()
            if name in self.metrics
        }


def _readers(analysis: Analysis) -> _Scores:
    facts, counts = analysis.facts, analysis.counts
    panel = Panel(counts.tp, counts.fp) if facts.condition.takes_points else None
    seconds = analysis.reactions.seconds if panel and facts.study.has_clips else None
    return _Scores(facts.frame_set, panel, seconds, {**areas(analysis), **rates(analysis)})


def _masks(column: Column) -> Iterator[tuple[str, Mask]]:
    index = {value: at for at, value in enumerate(column.values)}
    codes = np.array([index.get(cell, -1) for cell in column.cells])
    return ((value, codes == at) for value, at in index.items())
