"""One condition's reaction times: those of all its readers, of each group, and of each model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoring.mrmc import Values
from scoring.stats.intervals import Interval, Intervals, Panel
from scoring.stats.reaction_times import Curve, curve_times, mean_difference, mean_interval
from survey.results.analysis import Analysis

# The times at which tables give the share found.
DEADLINES = (1.0, 2.0, 5.0)


@dataclass(frozen=True)
class Summary:
    """Of `n` readers, or of a model. `mean` is the restricted mean, and `found` the percentage ever found."""

    n: int
    curve: Curve
    mean: Interval
    found: Interval


@dataclass(frozen=True)
class ReactionTimes:
    """It is empty without lesions. A group without an included reader is left out, and None is everyone."""

    analysis: Analysis

    @cached_property
    def _readers(self) -> dict[str | None, Values]:
        analysis, seconds = self.analysis, self.analysis.reactions.seconds
        members = [(None, analysis.included), *analysis.groups.items()]
        return {name: seconds[own] for name, own in members if seconds[own].size}

    @cached_property
    def _models(self) -> dict[str, Values]:
        analysis = self.analysis
        each = zip(analysis.models, analysis.model_reactions, strict=True) if analysis.judged_models else ()
        return {one.model.name: own.seconds for one, own in each if own.seconds.size}

    @cached_property
    def times(self) -> Values:
        """They run to the last find, after which every curve is level."""
        each = [*self._readers.values(), *self._models.values()]
        return curve_times(max((float(np.nan_to_num(own).max()) for own in each), default=0))

    @cached_property
    def groups(self) -> dict[str | None, Summary]:
        counts, included = self.analysis.counts, self.analysis.included
        panels = {None: Panel(counts.tp[included], counts.fp[included])} | self.analysis.panels
        return {name: self._summary(own, panels[name]) for name, own in self._readers.items()}

    @cached_property
    def models(self) -> dict[str, Summary]:
        return {name: self._summary(own) for name, own in self._models.items()}

    @cached_property
    def differences(self) -> dict[str, Interval]:
        """Each model's restricted mean minus the reference group's."""
        clips, readers = self.analysis.facts.frame_set, self._readers.get(self.analysis.reference_group)
        if readers is None:
            return {}
        return {name: mean_difference(clips, readers, own) for name, own in self._models.items()}

    def _summary(self, seconds: Values, panel: Panel | None = None) -> Summary:
        """Readers come with their `panel`, since the share that they ever found must be the sensitivity's row."""
        clips, is_model = self.analysis.facts.frame_set, panel is None
        curve = Curve.of(clips, seconds, self.times, is_model)
        found = Intervals(clips, panel).of("sens") if panel else curve.shares[-1]
        return Summary(len(seconds), curve, mean_interval(clips, seconds, is_model), found)
