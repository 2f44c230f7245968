"""Comparing a model with the reference group of readers, for a study, `evaluate` and the leaderboard alike."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.evaluation import BASELINE_METRICS, model_metrics, reaches_baseline
from scoring.files.baseline import BASELINE_READERS, Baseline
from scoring.rules.counts import Counts
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import ALARM_RATE
from scoring.stats import froc
from scoring.stats.intervals import Interval, Panel, group_intervals
from scoring.stats.verdict import COLUMNS, Verdict, judge

VERDICT_WORDS = {"non_inferior": "Non-inferior", "inferior": "Inferior", "inconclusive": "Inconclusive"}
COMPARISON_COLUMNS = ("reaches_baseline", *COLUMNS, "cases_needed")


@dataclass(frozen=True)
class ModelComparison:
    """One model's metrics and verdicts beside the reference group.

    `readers` holds the group's means. `curve` is (thresholds, 2), as `scoring.stats.froc` gives it.
    """

    name: str
    panel: Panel
    metrics: dict[str, float | None]
    readers: dict[str, Interval]
    verdict: Verdict
    reaches_baseline: bool | None
    sentences: tuple[str, str]
    curve: NDArray[np.float64]

    @property
    def sentence(self) -> str:
        """The verdict on these frames and then that on new cases, in words."""
        return " ".join(self.sentences)

    def row(self) -> dict[str, Any]:
        """The model's part of models.csv."""
        return {
            "model": self.name,
            **self.metrics,
            "reaches_baseline": self.reaches_baseline,
            **self.verdict.columns(),
            "cases_needed": self.verdict.cases_needed,
        }


@dataclass(frozen=True)
class ReferenceGroup:
    """The readers that models are compared with, the frames that they read, and the non-inferiority margin."""

    frames: FrameSet
    name: str
    readers: Panel
    margin: float
    condition: str = ""

    @classmethod
    def of(cls, baseline: Baseline) -> "ReferenceGroup":
        readers = baseline.groups[baseline.reference]
        return cls(baseline.frames, baseline.reference, readers, baseline.margin, baseline.condition)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        metrics = (*BASELINE_METRICS, ALARM_RATE) if self.frames.timings else BASELINE_METRICS
        return group_intervals(self.frames, self.readers, metrics)

    def compare(
        self, model: str, counts: Counts, curve: NDArray[np.float64] = froc.NO_CURVE
    ) -> ModelComparison:
        panel, metrics = Panel(counts.tp, counts.fp), model_metrics(self.frames, counts)
        means = {metric: one.estimate for metric, one in self.intervals.items()}
        verdict = judge(self.frames, self.readers, panel, self.margin)
        readers = f"the readers in the group {self.name}{BASELINE_READERS[self.condition]}"
        sentences = verdict.sentences(model, readers)
        return ModelComparison(
            model, panel, metrics, self.intervals, verdict, reaches_baseline(metrics, means), sentences, curve
        )
