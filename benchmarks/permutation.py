"""The paper's permutation tests, against vectorised `scipy.stats.permutation_test` on the same tables."""

import itertools
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from benchmarks.measure import peak_megabytes, require, timed
from scoring.rules.counts import Counts
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import reader_metrics
from scoring.stats.permutation import RESAMPLES, compare

Table = NDArray[np.float64]
Pair = tuple[Table, Table]

GROUPS = {25: 0.76, 26: 0.82, 95: 0.85}  # Readers, and the share of lesions that they find.
LARGE_GROUPS = ((250, 750), (2500, 7500))
BATCHES = (100, 250, 1000, 4000)
TARGET = 40
MOST_MEGABYTES = 300
MOST_ERRORS = 5


def simulate(readers: int, skill: float, seed: int = 0) -> Table:
    """Every metric, for readers of the paper's design: 65 frames, with 21 lesions from 7 cases."""
    rng = np.random.default_rng([seed, readers])
    frames = FrameSet.build([2] * 2 + [1] * 17 + [0] * 46, [f"case {frame % 7}" for frame in range(65)])
    shown = np.ones((readers, 65), bool)
    tp = rng.binomial(frames.lesions, skill, shown.shape)
    fp = rng.poisson(rng.gamma(5, (1 - skill) / 4, (readers, 1)), shown.shape)
    cells = np.array([tp, (frames.lesions == 0) & (fp == 0), fp, frames.lesions - tp], np.int32)
    unused = np.zeros(0, bool)
    return reader_metrics(frames, Counts(shown, unused, unused, *cells, unused))


def scipy_p(a: Table, b: Table, batch: int, resamples: int = RESAMPLES) -> Table:
    """One call for all the metrics that the same readers define. An empty side gives NaN."""

    def gap(x: Table, y: Table, axis: int) -> Table:
        # Unrounded, SciPy misses ties between close means, and its p comes out too low.
        return np.abs(x.mean(axis) - y.mean(axis)).round(9)

    p = np.full(a.shape[1], np.nan)
    patterns, pattern_of = np.unique(~np.isnan(np.vstack([a, b])).T, axis=0, return_inverse=True)
    for index, defined in enumerate(patterns):
        metrics = pattern_of == index
        x, y = a[defined[: len(a)]].T[metrics], b[defined[len(a) :]].T[metrics]
        if min(x.shape[1], y.shape[1]) > 1:  # SciPy refuses a group of one.
            test = partial(stats.permutation_test, vectorized=True, alternative="greater", axis=1)
            p[metrics] = test((x, y), gap, n_resamples=resamples, batch=batch, random_state=0).pvalue
    return p


def best_batch(pairs: Sequence[Pair]) -> int:
    """The batch size at which SciPy is fastest here, from a short trial on the largest pair."""
    a, b = max(pairs, key=lambda pair: sum(map(len, pair)))
    return min(BATCHES, key=lambda batch: timed(partial(scipy_p, a, b, batch, 12_000), runs=3)[1])


def scipy_seconds(pairs: Sequence[Pair]) -> float:
    """SciPy's time for 1,000,000 resamples of each pair of (readers, metrics) tables, at its best batch."""
    batch = best_batch(pairs)
    return timed(lambda: [scipy_p(a, b, batch) for a, b in pairs])[1]


def main() -> None:
    pairs = list(itertools.combinations(itertools.starmap(simulate, GROUPS.items()), 2))
    batch = best_batch(pairs)
    p, ours = timed(lambda: np.array([compare(a, b).p for a, b in pairs]), runs=5)
    expected, theirs = timed(lambda: np.array([scipy_p(a, b, batch) for a, b in pairs]))
    megabytes = peak_megabytes(lambda: [compare(a, b) for a, b in pairs])
    their_megabytes = peak_megabytes(lambda: [scipy_p(a, b, batch, 10 * batch) for a, b in pairs])
    pooled = (p + expected) / 2
    variance = 2 * (pooled * (1 - pooled) + 1 / RESAMPLES) / RESAMPLES
    errors = float(np.max(np.abs(p - expected) / np.sqrt(variance)))
    print(f"Groups of 25, 26 and 95 simulated readers, {p.shape[1]} metrics, {RESAMPLES:,} resamples")
    print(f"  Polypspot {ours:.2f} s, peak {megabytes:.0f} MB")
    print(f"  SciPy     {theirs:.1f} s, peak {their_megabytes:.0f} MB, at its best batch size of {batch}")
    print(f"  {theirs / ours:.0f} times as fast; p-values differ by at most {errors:.1f} standard errors")
    print("Polypspot alone, one pair of larger groups")
    for sizes in LARGE_GROUPS:
        a, b = (simulate(readers, 0.85) for readers in sizes)
        seconds = timed(partial(compare, a, b))[1]
        peak = peak_megabytes(partial(compare, a, b, RESAMPLES // 10))  # Every batch takes the same memory.
        megabytes = max(megabytes, peak)
        print(f"  {len(a):,} against {len(b):,}: {seconds:.1f} s, peak {peak:.0f} MB")
    require(
        {
            f"{TARGET} times as fast as SciPy": theirs / ours >= TARGET,
            f"under {MOST_MEGABYTES} MB": megabytes < MOST_MEGABYTES,
            f"p-values within {MOST_ERRORS} standard errors": errors <= MOST_ERRORS,
        }
    )


if __name__ == "__main__":
    main()
