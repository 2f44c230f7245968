"""The table of differences between models."""

from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.exports.sheets import Rows
from survey.results.exports.writers import Exact
from survey.results.study_analysis import StudyAnalysis

MEANINGS = {
    "a": "The model that was added first",
    "b": "The other model",
    "metric": "The metric compared",
    "difference": "a minus b",
    "low": f"The lower end of its {CONFIDENCE_LEVEL} interval on new cases",
    "high": f"The upper end of its {CONFIDENCE_LEVEL} interval on new cases",
    "p": "Two-sided, from the same bootstrap over cases as the interval",
    "p_holm": "p after Holm's adjustment over the pairs on this metric",
    "why": "Why low, high and p are empty",
    "value_a": "Model a's own value",
    "value_b": "Model b's own value",
    "only_a": "Lesions that a found and b missed",
    "only_b": "Lesions that b found and a missed",
}


def rows(study: StudyAnalysis) -> Rows:
    yield tuple(MEANINGS)
    for pair in study.model_pairs:
        for metric, (a, b, one, p) in pair.differences.items():
            tested = (one.estimate, one.low, one.high, Exact(p), Exact(pair.p_holm[metric]), one.why)
            yield (pair.a, pair.b, metric, *tested, a, b, pair.only_a, pair.only_b)
