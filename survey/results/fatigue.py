"""One condition's performance by position in the round, and by the reader's local hour."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.reactions import HORIZON_SECONDS, restricted
from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.fatigue import Estimate, Performance, parts
from scoring.stats.permutation import holm
from survey.results.analysis import Analysis
from survey.results.answer_metrics import diagnoses_of
from survey.results.protocol import own_order

FALSE_POINTS, SECONDS = "fp_per_100_frames", "seconds"
HOURS = {"night": (0, 5), "morning": (6, 11), "afternoon": (12, 17), "evening": (18, 23)}


@dataclass(frozen=True)
class Fatigue:
    """Only included readings count, since one that stopped has no late positions. Results are by metric."""

    analysis: Analysis

    @cached_property
    def ordered(self) -> NDArray[np.bool_]:
        return own_order(self.analysis)

    @cached_property
    def place(self) -> NDArray[np.intp]:
        """Positions as ranks from 0, since imported ones may have gaps, as where two looks were numbered in turn."""
        return self.analysis.facts.position.argsort(1).argsort(1)

    @cached_property
    def parts(self) -> list[tuple[int, int]]:
        return parts(len(self.analysis.facts.frames))

    @cached_property
    def bands(self) -> dict[str, NDArray[np.bool_]]:
        """The readings with over half of their trials in each band of HOURS. A band without any is left out."""
        hour, included = self.analysis.facts.local_hour, self.analysis.included
        shares = {name: ((first <= hour) & (hour <= last)).mean(1) for name, (first, last) in HOURS.items()}
        return {name: own for name, share in shares.items() if (own := included & (share > 0.5)).any()}

    @cached_property
    def measures(self) -> dict[str, Performance]:
        analysis, facts = self.analysis, self.analysis.facts
        frames, takes_points = facts.frame_set, facts.condition.takes_points
        each_frame = np.arange(len(frames.lesions)), np.ones(len(frames.lesions))
        each_lesion = frames.frame_of_lesion, np.ones(frames.lesions.sum())
        found = {}
        if takes_points and frames.lesions.any():
            found["sens"] = Performance(
                np.where(analysis.counts.found, 100.0, 0.0), *each_lesion, 100, False, 100
            )
        if takes_points and frames.timings:
            minutes = frames.seconds / 60
            found[ALARM_RATE] = Performance(analysis.counts.fp / minutes, each_frame[0], minutes, 1, True)
        elif takes_points:
            found[FALSE_POINTS] = Performance(100 * analysis.counts.fp.astype(float), *each_frame, 100, True)
        if facts.condition.diagnoses:
            right = diagnoses_of(facts).accuracy()
            values = np.where(right.whole.any(1, keepdims=True), 100.0 * right.part, np.nan)
            found["diagnosis_acc"] = Performance(values, *each_frame, 100, False, 100)
        if not frames.timings:
            found[SECONDS] = Performance(facts.seconds, *each_frame, 0, True)
        elif "sens" in found and not analysis.is_second_look:
            seconds = restricted(analysis.reactions.seconds)
            found[REACTION] = Performance(seconds, *each_lesion, HORIZON_SECONDS, True, HORIZON_SECONDS)
        return {name: one for name, one in found.items() if one.having(analysis.included).any()}

    @cached_property
    def trends(self) -> dict[str, Estimate]:
        """Of the metrics for which the orders allow one."""
        found = {name: one.trend(self.ordered, self.place) for name, one in self.measures.items()}
        return {name: one for name, one in found.items() if not np.isnan(one.value)}

    @cached_property
    def adjusted_p(self) -> dict[str, float]:
        return dict(zip(self.trends, holm([one.p for one in self.trends.values()]).tolist(), strict=True))

    @cached_property
    def by_part(self) -> dict[str, list[Estimate]]:
        return {name: self.measures[name].by_part(self.ordered, self.place) for name in self.trends}

    @cached_property
    def by_hour(self) -> dict[str, list[Estimate]]:
        measures = self.measures if self.bands else {}
        return {name: [one.mean(own) for own in self.bands.values()] for name, one in measures.items()}
