import math

import numpy as np
import pytest
from scipy import stats

from benchmarks import paired as benchmark
from benchmarks.paired_planning import KINDS, SCENARIOS, pilot, true_differences
from benchmarks.paired_simulator import WholeCases
from benchmarks.simulator import PAPER, layout
from scoring.errors import InputError
from scoring.paired_planning import PairedPlan
from scoring.rules.changes import on_boxes, point_changes
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import METRICS
from scoring.rules.points import Points
from scoring.stats.cases import CaseCounts
from scoring.stats.count_jackknives import count_jackknives
from scoring.stats.differences import FEW_CASES, STANDARD, PairedMetric
from scoring.stats.intervals import NO_CASES


def paired(frames, a, b, name="sens"):
    """`a` and `b` are lesions found, as (readers, frames)."""
    counts = (CaseCounts(frames, np.array(tp, int), np.zeros_like(tp, int)) for tp in (a, b))
    return PairedMetric(name, frames, *(count_jackknives(one)[name] for one in counts))


def difference(frames, a, b, name="sens"):
    return paired(frames, a, b, name).difference(np.ones(len(a), bool))


def noisy(cases, readers=6, gain=0.2, seed=0):
    rng = np.random.default_rng(seed)
    return layout(("1",) * cases), *(rng.random((readers, cases)) < rate for rate in (0.6, 0.6 + gain))


def test_each_metric_without_a_case_is_that_of_the_other_cases():
    frames, rng = layout(PAPER), np.random.default_rng(0)
    tp, fp = rng.binomial(frames.lesions, 0.7, (3, 65)), rng.binomial(2, 0.2, (3, 65))
    found, kept = count_jackknives(CaseCounts(frames, tp, fp)), frames.case != 0
    rest = CaseCounts(layout(PAPER[1:]), tp[:, kept], fp[:, kept]).totals
    same_size = {"tp": 21 / 19, "fn": 21 / 19, "tn": 46 / 45, "fp": 65 / 62}
    for name in METRICS:
        assert found[name].left_out[:, 0] == pytest.approx(rest.metric(name) * same_size.get(name, 1)), name
    assert [len(found[name].sizes) for name in ("sens", "image_spec", "spec")] == [7, 22, 25]


def test_few_cases_by_hand():
    # Three readers gain 2, 1 and 0 of four lesions. MS(R) is 625; a reader's jackknife variances are 833.3, 625
    # and 0, and that of their mean is 254.6, so Var - Cov2 is 347.2 and Cov2 is 138.9.
    found = difference(layout(("1",) * 4), np.zeros((3, 4)), [[1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]])
    readers, cases = 4.302653**2 * 625 / 3, 3.182446**2 * 1250 / 9
    # The one condition lacks all of the other's finds, so an unseen case may go the whole scale the other way.
    unseen = (1 - 0.05**0.25) * 100
    assert (found.estimate, found.test) == (25, FEW_CASES)
    assert found.low == pytest.approx(25 - math.sqrt(readers + cases + unseen**2))
    assert found.high == 100
    assert found.set_p == pytest.approx(stats.ttest_1samp([50, 25, 0], 0).pvalue)


@pytest.mark.parametrize("cases", [5, 20, 44, 45, 80])
def test_p_is_the_level_at_which_the_interval_reaches_zero(cases):
    for seed in range(8):
        frames, a, b = noisy(cases, seed=seed)
        found, back = difference(frames, a, b), difference(frames, b, a)
        assert found.test == (STANDARD if cases >= 45 else FEW_CASES)
        assert (found.p < 0.05) == (found.low > 0 or found.high < 0)
        assert (back.p, -back.high, -back.low) == pytest.approx((found.p, found.low, found.high))
        assert difference(frames, a, b, "tp").p == pytest.approx(found.p)


def test_many_cases_do_not_count_as_many_if_one_holds_most_lesions():
    frames = layout(("1" * 50, *("1",) * 50))
    assert difference(frames, *noisy(100)[1:]).test == FEW_CASES


@pytest.mark.parametrize("cases", [7, 50])
def test_without_variance_p_is_the_chance_of_missing_the_cases_that_would_cancel_the_gain(cases):
    frames, none, every = layout(("1",) * cases), np.zeros((5, cases)), np.ones((5, cases))
    gain, same = difference(frames, none, every), difference(frames, every, every)
    assert gain.p == pytest.approx((40 / 140) ** cases, rel=1e-6, abs=0)
    assert gain.low < gain.high == 100
    assert (same.estimate, same.p) == (0, 1)
    assert same.low < 0 < same.high
    assert math.isnan(gain.set_p)


def test_readers_who_shed_every_error_might_follow_the_ai_into_any():
    # Each finds 4 of every case's 5 lesions, and then all. An AI that fails on a fifth of cases would cancel that.
    found = difference(layout(("5",) * 10), np.full((5, 10), 4), np.full((5, 10), 5))
    assert found.p == pytest.approx(0.8**10)


def test_what_cannot_be_tested_says_why():
    frames, a, b = noisy(10)
    unknown = difference(FrameSet.build([1] * 10), a, b)
    assert (unknown.why, unknown.set_p) == (NO_CASES, difference(frames, a, b).set_p)
    others = {
        "2 readers": [difference(frames, a[:n], b[:n]) for n in (0, 1)] + [difference(frames, a, b, "spec")],
        "2 cases": [difference(layout(("1" * 10,)), a, b)],
        "has a case": [unknown],
    }
    for reason, found in others.items():
        for one in found:
            assert reason in one.why
            assert np.isnan([one.low, one.high, one.p]).all()


def test_a_period_effect_biases_unequal_arms_and_not_the_adjusted_difference():
    # The condition adds 2 of 10 lesions and the second round 1, give or take 1. Those with b first find 1 more.
    a_first = np.arange(6) < 4
    before, after = np.array([[4, 4, 5, 3, 6, 6], [6, 8, 8, 6, 6, 8]])
    metric = paired(layout(("1",) * 10), *(np.arange(10) < found[:, None] for found in (before, after)))
    effects = metric.order_effects(a_first, ~a_first)
    assert metric.difference(np.ones(6, bool)).estimate == pytest.approx(20 + 10 * (4 - 2) / 6)
    assert {name: one.estimate for name, one in effects.items()} == pytest.approx(
        {"period": 10, "sequence": 10, "adjusted": 20}
    )
    for name, values in (("period", after - before), ("sequence", after + before)):
        welch = stats.ttest_ind(values[a_first], values[~a_first], equal_var=False)
        assert effects[name].set_p == pytest.approx(welch.pvalue)


def test_a_skewed_null_fools_the_standard_analysis_and_not_ours():
    scenario = benchmark.SUITES["tuning"].scenarios["80% gain 10, 20% lose 40"]
    for metric, (own, standard) in benchmark.power(
        layout(PAPER), scenario, 20, ["sens", "wafroc"], 200
    ).items():
        assert own <= benchmark.LIMIT < standard, metric
    assert benchmark.power(layout(("20",) * 20), benchmark.GAINS[20], 20, ["sens"], 100)["sens"][0] > 0.9


@pytest.mark.parametrize(("design", "errors"), [("12", 0.1), ("12", 0.2), ("20", 0.1)])
@pytest.mark.parametrize("swapped", [False, True])
def test_readers_who_defer_to_an_ai_no_better_than_they_show_no_change(design, errors, swapped):
    frames, scenario = layout(benchmark.DESIGNS[design]), WholeCases(errors, swapped=swapped)
    for metric, (own, _) in benchmark.power(frames, scenario, 20, ["sens", "spec"], 200).items():
        assert own <= 0.04, metric


def test_a_simulated_null_has_no_true_difference():
    assert max(map(abs, true_differences(WholeCases(0.2, together=True), 200).values())) < 1


def test_a_miss_fails_the_benchmark(monkeypatch):
    monkeypatch.setattr(
        benchmark, "error_rates", lambda *_: dict.fromkeys(benchmark.METRICS, (0.08, 0.1, 100))
    )
    for suite in benchmark.SUITES:
        with pytest.raises(SystemExit, match="Missed"):
            benchmark.main(suite)


def test_a_gain_near_the_ceiling_is_planned_with_the_cases_that_the_test_needs():
    # From 90 to 100%: a tenth of the cases could cancel that, and 0.9 ** 28 is still over 5%.
    plan = PairedPlan(20, 40, 40, 40, 90, 100, 1, reader=0, case=0, reader_by_case=1)
    assert 29 <= plan.cases_for_power(20, 10) <= 31


def test_a_planned_study_has_the_planned_power():
    scenario = SCENARIOS["cases differ"]
    plan = PairedPlan.of(pilot(scenario, 60, 600)["sens"])
    cases = plan.cases_for_power(10, 10)
    assert plan.power(10, cases - 1, 10) < 0.8 <= plan.power(10, cases, 10)
    seen = benchmark.power(layout(benchmark.cycled(cases, *KINDS)), scenario, 10, ["sens"], 300)
    assert seen["sens"][0] == pytest.approx(0.8, abs=0.08)


def test_a_plan_keeps_its_power_if_a_few_cases_fewer_have_a_lesion():
    plan = PairedPlan(20, 100, 50, 50, 85, 100, 1, reader=1, case=0.1, reader_by_case=4)
    assert plan.power(20, 89, 3) < 0.5 < 0.9 < plan.power(20, 90, 3)
    assert plan.power(20, round(0.8 * plan.cases_for_power(20, 3)), 3) >= 0.8


def test_a_pilot_that_is_too_small_gives_no_plan():
    for readers, cases, reason in ((4, 10, "5 readers"), (6, 4, "5 cases")):
        with pytest.raises(InputError, match=reason):
            PairedPlan.of(paired(*noisy(cases, readers)))


def points(*rows):
    table = np.array(rows, float)
    return Points(table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2:])


def test_each_point_pairs_with_one_near_point_of_its_reader_and_frame():
    a = points((0, 0, 10, 10), (0, 0, 90, 90), (1, 1, 10, 10))
    b = points((0, 0, 12, 10), (0, 0, 10, 10), (1, 0, 10, 10), (2, 1, 10, 10))
    found = point_changes(a, b, 3, np.array([5.0, 5.0]))
    assert [own.tolist() for own in (found.gained, found.lost, found.kept)] == [
        [1, 1, 1],
        [1, 1, 0],
        [1, 0, 0],
    ]


def test_a_point_is_on_a_box_of_its_frame_within_its_tolerance():
    own = points((0, 1, 15, 15), (0, 0, 15, 15), (0, 1, 23, 24), (0, 1, 24, 24))
    found = on_boxes(own, np.full(4, 5.0), np.array([1]), np.array([[10.0, 10, 10, 10]]))
    assert found.tolist() == [True, False, True, False]
