"""Each pair of the study's own models, on the same frames."""

from itertools import combinations
from typing import NamedTuple

from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.intervals import Panel
from scoring.stats.model_pairs import ModelDifference, ModelPair, reaction_difference
from scoring.stats.permutation import holm
from survey.results.analysis import Analysis

METRICS = ("sens", "spec", "acc", "bac", "ppv", "npv", "adr", "image_spec")
# Pairs grow as the square of the models. Beyond this many, each is compared with the first alone.
MOST_MODELS = 20


class Pair(NamedTuple):
    """`only_a` and `only_b` count the lesions that one model found and the other missed."""

    a: str
    b: str
    only_a: int
    only_b: int
    differences: dict[str, ModelDifference]
    p_holm: dict[str, float]


def model_pairs(analysis: Analysis) -> list[Pair]:
    """In the order in which the models were added. Holm's adjustment is over the pairs on one metric."""
    count = len(analysis.models) if analysis.facts.condition.takes_points else 0
    chosen = combinations(range(count), 2) if count <= MOST_MODELS else ((0, b) for b in range(1, count))
    pairs = [_pair(analysis, a, b) for a, b in chosen]
    for metric in pairs[0].differences if pairs else ():
        for pair, p in zip(pairs, holm([one.differences[metric].p for one in pairs]).tolist(), strict=True):
            pair.p_holm[metric] = p
    return pairs


def _pair(analysis: Analysis, first: int, second: int) -> Pair:
    frames, a, b = analysis.facts.frame_set, analysis.models[first], analysis.models[second]
    pair = ModelPair(frames, *(Panel(one.counts.tp, one.counts.fp) for one in (a, b)))
    differences = {metric: pair.of(metric) for metric in (*METRICS, *[ALARM_RATE] * bool(frames.timings))}
    if frames.timings and frames.lesions.any():
        seconds = (analysis.model_reactions[at].seconds for at in (first, second))
        differences[REACTION] = reaction_difference(frames, *seconds)
    only_a, only_b = (int((one.counts.found & ~other.counts.found).sum()) for one, other in ((a, b), (b, a)))
    return Pair(a.model.name, b.model.name, only_a, only_b, differences, {})
