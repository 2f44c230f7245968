import csv

import numpy as np
import pytest
from scipy import stats

from scoring.mrmc import analyse, half_width


@pytest.fixture(scope="module")
def van_dyke(real_data):
    """Ratings as (treatments, readers, cases), and which cases are diseased."""
    ratings, diseased = np.zeros((2, 5, 114)), np.zeros(114, bool)
    with (real_data / "mrmc" / "VanDyke.csv").open() as file:
        for row in csv.DictReader(file):
            treatment, reader, case = (int(row[key]) - 1 for key in ("treatment", "reader", "case"))
            ratings[treatment, reader, case], diseased[case] = float(row["rating"]), row["truth"] == "1"
    return ratings, diseased


def jackknifed(figure, cases):
    everything = np.arange(cases)
    return figure(everything), np.stack([figure(np.delete(everything, case)) for case in everything], -1)


def test_van_dyke_sensitivity(van_dyke):
    ratings, diseased = van_dyke
    found = ratings[..., diseased] >= 3
    values, left_out = jackknifed(lambda kept: found[..., kept].mean(-1), diseased.sum())
    assert analyse(values, left_out).estimate == pytest.approx([0.8222, 0.9200], abs=5e-5)
    result = analyse(values[1] - values[0], left_out[1] - left_out[0])
    assert (result.f, result.p) == pytest.approx((6.689493, 0.020088), abs=5e-7)
    assert result.ddf == pytest.approx(15.71732, abs=5e-6)


def test_van_dyke_auc(van_dyke):
    ratings, diseased = van_dyke

    def auc(kept):
        sick, well = ratings[..., kept[diseased[kept]]], ratings[..., kept[~diseased[kept]]]
        return (np.sign(sick[..., None] - well[..., None, :]).mean((-1, -2)) + 1) / 2

    values, left_out = jackknifed(auc, 114)
    result = analyse(values[1] - values[0], left_out[1] - left_out[0])
    assert (result.f, result.ddf) == pytest.approx((4.4563, 15.2597), abs=5e-5)
    assert result.p == pytest.approx(0.051666, abs=5e-7)


@pytest.fixture
def scores():
    rng = np.random.default_rng(0)
    cells = rng.normal(size=(7, 12)) + rng.normal(size=12) + rng.normal(size=(7, 1))
    return jackknifed(lambda kept: cells[:, kept].mean(-1), 12)


def test_the_components_are_those_of_the_full_covariance_matrix(scores):
    values, left_out = scores
    matrix = np.cov(left_out, bias=True) * 11
    cov2 = matrix[~np.eye(7, dtype=bool)].mean()
    result = analyse(values, left_out)
    assert result.covariance == pytest.approx(cov2)
    assert result.within == pytest.approx(matrix.diagonal().mean() - cov2)
    assert result.variance == pytest.approx(values.var(ddof=1) / 7 + cov2)


def test_a_model_is_compared_through_each_readers_difference_from_it(scores):
    values, left_out = scores
    short = analyse(values[1:], left_out[1:]).taken_from(analyse(values[:1], left_out[:1]))
    long = analyse(values[0] - values[1:], left_out[0] - left_out[1:])
    assert (short.estimate, short.variance, short.ddf) == pytest.approx(
        (long.estimate, long.variance, long.ddf)
    )


def test_a_reader_without_a_value_is_left_out(scores):
    values, left_out = scores
    rest = analyse(values[1:], left_out[1:])
    values[0] = left_out[0] = np.nan
    result = analyse(values, left_out)
    assert (result.readers, result.estimate, result.variance) == pytest.approx(
        (6, rest.estimate, rest.variance)
    )


def test_the_bias_of_a_plug_in_variance_is_found_exactly():
    cells = np.random.default_rng(0).normal(size=(3, 8))
    result = analyse(*jackknifed(lambda kept: cells[:, kept].var(-1), 8))
    assert result.estimate - result.bias == pytest.approx(cells.var(-1, ddof=1).mean())


def test_few_cases_limit_the_degrees_of_freedom_however_many_read():
    nothing, four = np.array(0.0), np.array(4.0)
    assert half_width(nothing, 999, four, 6) == pytest.approx(2 * stats.t.ppf(0.975, 6))
    assert half_width(nothing, 999, four, np.inf) == pytest.approx(2 * stats.norm.ppf(0.975))
