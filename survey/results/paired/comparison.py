"""Pairing each participant's two readings, and testing the difference in every metric."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scoring.rules.metrics import REACTION, point_metrics
from scoring.stats.cases import CaseCounts
from scoring.stats.count_jackknives import count_jackknives
from scoring.stats.differences import Difference, PairedMetric
from scoring.stats.jackknife import Jackknife
from scoring.stats.permutation import holm
from scoring.stats.reaction_times import mean_jackknife
from survey.readings.models import Reading
from survey.results.analysis import Analysis
from survey.results.answer_metrics import answer_jackknives
from survey.results.endpoints import endpoints
from survey.results.group_names import EVERYONE, file_name
from survey.studies.models import Condition, Design

Members = NDArray[np.bool_]


@dataclass(frozen=True)
class Comparison:
    """Arrays and masks run through the paired readers: those whose readings are included in both conditions."""

    a: Analysis
    b: Analysis

    @cached_property
    def rows(self) -> NDArray[np.intp]:
        """Each paired reader's row in a and in b, as (2, readers)."""
        in_a, in_b = (
            {one.facts.readings[row].participant_id: row for row in np.flatnonzero(one.included)}
            for one in (self.a, self.b)
        )
        pairs = [(in_a[person], in_b[person]) for person in sorted(in_a.keys() & in_b.keys())]
        return np.array(pairs, np.intp).reshape(-1, 2).T

    @cached_property
    def readings(self) -> list[Reading]:
        """Those of condition a."""
        return [self.a.facts.readings[row] for row in self.rows[0]]

    @property
    def conditions(self) -> tuple[Condition, Condition]:
        return self.a.facts.condition, self.b.facts.condition

    @property
    def noun(self) -> str:
        return self.a.facts.noun

    @property
    def everyone(self) -> Members:
        return np.ones(len(self.readings), bool)

    @cached_property
    def groups(self) -> dict[str, Members]:
        return {name: members[self.rows[0]] for name, members in self.a.all_groups.items()}

    @cached_property
    def file_groups(self) -> dict[str, Members]:
        """Everyone and then each group, by their names in files."""
        return {
            file_name(name, self.groups): own for name, own in [(None, self.everyone), *self.groups.items()]
        }

    @property
    def is_crossover(self) -> bool:
        return self.a.facts.study.design == Design.CROSSOVER

    @cached_property
    def arms(self) -> tuple[Members, Members]:
        """Those known to have met a first, and those known to have met b first."""
        known = np.array([one.participant.arm_known or not self.is_crossover for one in self.readings], bool)
        a_first = np.array([one.round.number == 1 for one in self.readings], bool)
        return known & a_first, known & ~a_first

    @property
    def unknown_orders(self) -> int:
        return int((~np.logical_or(*self.arms)).sum())

    @cached_property
    def metrics(self) -> dict[str, PairedMetric]:
        a, b = _jackknives(self.a, self.rows[0]), _jackknives(self.b, self.rows[1])
        return {name: PairedMetric(name, self.a.facts.frame_set, a[name], b[name]) for name in a if name in b}

    @cached_property
    def measured(self) -> list[str]:
        """The metrics that some case bears on, and some reader has in both conditions."""
        return [
            name for name, one in self.metrics.items() if one.a.sizes.any() and not np.isnan(one.change).all()
        ]

    @cached_property
    def primary(self) -> list[str]:
        return [name for name in endpoints(self.b) if name in self.measured]

    @cached_property
    def differences(self) -> dict[str, dict[str, Difference]]:
        """By the names of `file_groups`, and then by metric."""
        return {
            group: {name: metric.difference(members) for name, metric in self.metrics.items()}
            for group, members in self.file_groups.items()
        }

    def adjusted_p(self, on_set: bool = False) -> dict[str, float]:
        """Everyone's p on the primary endpoints, after Holm's adjustment for their number."""
        own = [self.differences[EVERYONE][name] for name in self.primary]
        adjusted = holm([one.set_p if on_set else one.p for one in own])
        return dict(zip(self.primary, adjusted.tolist(), strict=True))

    @cached_property
    def order_effects(self) -> dict[str, dict[str, Difference]]:
        """By metric, and then by effect. They need a reader in each arm."""
        if not all(arm.any() for arm in self.arms):
            return {}
        return {name: self.metrics[name].order_effects(*self.arms) for name in self.measured}


def _jackknives(analysis: Analysis, rows: NDArray[np.intp]) -> dict[str, Jackknife]:
    facts, counts = analysis.facts, analysis.counts
    answers = {name: own.of(rows) for name, own in answer_jackknives(analysis).items()}
    if not facts.condition.takes_points:
        return answers
    frames = facts.frame_set
    found = count_jackknives(CaseCounts(frames, counts.tp[rows], counts.fp[rows]), point_metrics(frames))
    if frames.timings and frames.lesions.any():
        found[REACTION] = mean_jackknife(frames, analysis.reactions.seconds[rows])
    return found | answers
