"""Performance by position, against a plain regression and on orders that would mislead a plain mean."""

import numpy as np
import pytest
from scipy import stats

from benchmarks import fatigue as benchmark
from scoring.stats.fatigue import Performance

READERS, FRAMES = 7, 12
RNG = np.random.default_rng(0)
PLACE, EVERYONE = RNG.random((READERS, FRAMES)).argsort(1), np.ones(READERS, bool)


def performance(values, size=None):
    return Performance(values, np.arange(FRAMES), np.ones(FRAMES) if size is None else size, 0, True)


def test_the_trend_is_that_of_a_regression_with_reader_and_frame_effects():
    values, size = RNG.normal(5, 1, PLACE.shape), RNG.uniform(1, 5, FRAMES)

    def slope(rows):
        reader, frame = np.indices((len(rows), FRAMES)).reshape(2, -1)
        terms = np.column_stack([PLACE[rows].ravel() / 11, np.eye(len(rows))[reader], np.eye(FRAMES)[frame]])
        root = np.sqrt(size[frame])
        return np.linalg.lstsq(terms * root[:, None], values[rows].ravel() * root)[0][0]

    rows = np.arange(READERS)
    error = np.sqrt((READERS - 1) * np.var([slope(np.delete(rows, row)) for row in rows]))
    found = performance(values, size).trend(EVERYONE, PLACE)
    assert (found.low, found.high) == pytest.approx(stats.t.interval(0.95, READERS - 1, slope(rows), error))
    assert found.p == pytest.approx(2 * stats.t.sf(abs(slope(rows)) / error, READERS - 1))


def test_slow_frames_that_fell_late_are_no_fatigue():
    values = PLACE.mean(0) + RNG.uniform(0, 3, (READERS, 1))
    assert stats.linregress(PLACE.ravel(), values.ravel()).slope > 0.05
    own = performance(values)
    assert own.trend(EVERYONE, PLACE).value == 0
    assert [one.value for one in own.by_part(EVERYONE, PLACE)] == pytest.approx([values.mean()] * 4)
    tired = performance(values + 2 * (PLACE >= 9)).by_part(EVERYONE, PLACE)
    assert [one.value - values.mean() for one in tired] == pytest.approx([0, 0, 0, 2])


def test_one_order_or_too_few_readers_give_nothing():
    values = RNG.normal(5, 1, PLACE.shape)
    assert np.isnan(performance(values).trend(EVERYONE, PLACE[[0] * READERS]).value)
    values[:3, 0] = np.nan
    own = performance(values)
    assert (own.trend(EVERYONE, PLACE).n, np.isnan(own.trend(EVERYONE, PLACE).value)) == (4, True)
    assert (own.mean(EVERYONE).value, np.isnan(own.mean(EVERYONE).low)) == (
        pytest.approx(values[3:].mean()),
        True,
    )


def test_a_trend_is_seldom_stated_where_there_is_none():
    assert benchmark.measure(benchmark.SCENARIOS[2], studies=100)["a trend stated"] <= benchmark.MOST_FALSE
