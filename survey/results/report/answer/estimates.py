"""The few numbers that the answer quotes and draws. They come from what the report's tables are made of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.differences import AREAS
from scoring.stats.intervals import NEED_CLEAR_FRAMES, NEED_LESIONS, Interval, Intervals, Panel
from survey.results.analysis import Analysis
from survey.results.answer_estimates import RateKey, reader_sets
from survey.results.endpoints import endpoints
from survey.results.group_names import EVERYONE
from survey.results.study_analysis import StudyAnalysis


@dataclass(frozen=True)
class Estimates:
    """Groups and models are those of the first condition. The group None is all its readers."""

    study: StudyAnalysis

    @property
    def first(self) -> Analysis:
        return self.study.first

    @cached_property
    def _asked(self) -> list[str]:
        return [name for name in endpoints(self.study.conditions[-1]) if name in self.first.metrics_by_name]

    @cached_property
    def unmeasurable(self) -> list[str]:
        """The endpoints that need a kind of frame that the study lacks."""
        lesions = self.first.facts.frame_set.lesions
        lacking = [*NEED_LESIONS, REACTION, *AREAS] * (not lesions.any())
        lacking += [*NEED_CLEAR_FRAMES, *AREAS] * bool(lesions.all())
        return [name for name in self._asked if name in lacking]

    @cached_property
    def metrics(self) -> list[str]:
        """The endpoints that someone has a value of. Finding them takes no test or interval."""
        values, included = self.first.metrics_by_name, self.first.included
        return [
            name
            for name in self._asked
            if name not in self.unmeasurable and not np.isnan(values[name][included]).all()
        ]

    @cached_property
    def groups(self) -> dict[str | None, NDArray[np.bool_]]:
        return reader_sets(self.first)

    @property
    def quoted(self) -> str | None:
        """The reference group or, while it is empty, everyone."""
        return self.first.reference_group if self.first.reference_group in self.groups else None

    @cached_property
    def _intervals(self) -> dict[str | None, Intervals]:
        frames, counts = self.first.facts.frame_set, self.first.counts
        return {
            name: Intervals(frames, Panel(counts.tp[members], counts.fp[members]))
            for name, members in self.groups.items()
        }

    def of_group(self, group: str | None, metric: str) -> Interval:
        study, condition = self.study, self.first.facts.condition.name
        if metric == REACTION:
            return study.reaction_times[condition].groups[group].mean
        if metric in AREAS:
            areas = (one.by_metric for one in study.areas if one.model is None and one.group == group)
            return next((own[metric].interval for own in areas if metric in own), Interval(None))
        if metric == "diagnosis_acc":
            own = study.diagnoses[condition].get(group)
            return own.rates[RateKey("acc")].interval if own else Interval(None)
        return self._intervals[group].of(metric)

    def of_models(self, metric: str) -> dict[str, float]:
        """Of those that have a value."""
        values: dict[str, float | None] = {}
        if metric == REACTION:
            times = self.study.reaction_times[self.first.facts.condition.name]
            values = {name: one.mean.estimate for name, one in times.models.items()}
        elif metric in AREAS:
            values = {
                one.model: one.by_metric[metric].interval.estimate
                for one in self.study.areas
                if one.model and metric in one.by_metric
            }
        elif metric in ("sens", "spec", ALARM_RATE):
            values = {one.name: one.metrics[metric] for one in self.first.model_comparisons}
        return {name: value for name, value in values.items() if value is not None}

    def change(self, metric: str) -> Interval:
        """Of everyone, between two conditions."""
        one = self.study.comparison.differences[EVERYONE][metric]
        low, high, set_low, set_high = (
            None if np.isnan(end) else end for end in (one.low, one.high, one.set_low, one.set_high)
        )
        return Interval(one.estimate, low, high, one.why, set_low, set_high)
