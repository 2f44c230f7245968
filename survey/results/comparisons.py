"""Permutation tests between every two groups, and every two devices."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from scoring.metrics import METRICS
from scoring.permutation import Comparison, compare, holm

Members = dict[str, NDArray[np.bool_]]


@dataclass(frozen=True)
class Pair:
    """The arrays hold one value per metric."""

    factor: str
    a: str
    b: str
    difference: NDArray[np.float64]
    p: NDArray[np.float64]
    p_holm: NDArray[np.float64]
    exact: NDArray[np.bool_]


@lru_cache(64)
def _compare(a: bytes, b: bytes) -> Comparison:
    """Most changes leave most pairs of groups as they were, and a large pair takes many seconds."""
    first, second = (np.frombuffer(table).reshape(-1, len(METRICS)) for table in (a, b))
    return compare(first, second)


def compare_levels(factor: str, levels: Members, metrics: NDArray[np.float64]) -> list[Pair]:
    """Holm's family is the factor's pairs on one metric: the metrics restate the same four counts."""
    names = list(combinations([name for name, members in levels.items() if members.any()], 2))
    tests = [_compare(metrics[levels[a]].tobytes(), metrics[levels[b]].tobytes()) for a, b in names]
    if not tests:
        return []
    adjusted = np.apply_along_axis(holm, 0, np.array([test.p for test in tests]))
    return [
        Pair(factor, a, b, test.difference, test.p, p_holm, test.exact)
        for (a, b), test, p_holm in zip(names, tests, adjusted, strict=True)
    ]
