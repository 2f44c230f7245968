import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.planning import experts, one_study
from benchmarks.simulator import PAPER, layout
from scoring.rules.counts import Counts
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import COUNTS, METRICS, group_means, reader_metrics
from scoring.stats.cases import CaseCounts
from scoring.stats.intervals import NO_CASES, Panel, group_intervals
from scoring.stats.verdict import judge

PEOPLE = experts("moderate", PAPER)
FRAMES, READERS, MODEL = PEOPLE.frames, one_study(PEOPLE, 25, 0), one_study(PEOPLE, 1, 1)


def table(frames, panel, only=None):
    tn, unused = (frames.lesions == 0) & (panel.fp == 0), np.zeros(0, bool)
    counts = Counts(
        np.ones(tn.shape, bool), unused, unused, panel.tp, tn, panel.fp, frames.lesions - panel.tp, unused
    )
    return reader_metrics(frames, counts, only)


def perfect(frames, readers):
    tp = np.tile(frames.lesions, (readers, 1))
    return Panel(tp, 0 * tp)


def ends(interval, on_set=False):
    return np.array(interval.bounds(on_set))


def difference_intervals(frames, readers, model):
    return judge(frames, readers, model).differences


def test_estimates_are_the_plain_means_with_undefined_cells_left_out():
    silent = np.arange(25)[:, None] > 0
    readers = Panel(READERS.tp * silent, READERS.fp * silent)
    assert np.isnan(table(FRAMES, readers)[0, METRICS.index("ppv")])
    means = group_means(table(FRAMES, readers))
    assert [one.estimate for one in group_intervals(FRAMES, readers).values()] == pytest.approx(means)
    differences = difference_intervals(FRAMES, readers, MODEL).values()
    assert [one.estimate for one in differences] == pytest.approx(table(FRAMES, MODEL)[0] - means)


@pytest.mark.parametrize("metric", METRICS[len(COUNTS) :])
def test_whole_cases_are_left_out(metric):
    without = CaseCounts(FRAMES, READERS.tp, READERS.fp).without_each_case().metric(metric)
    again = [table(FRAMES, READERS, FRAMES.case != case)[:, METRICS.index(metric)] for case in range(25)]
    assert pytest.approx(np.array(again)) == without.T


def test_the_order_of_frames_and_readers_does_not_matter():
    order = np.random.default_rng(0).permutation(65)
    mixed = FrameSet.build(FRAMES.lesions[order], [f"patient {case}" for case in FRAMES.case[order]])
    assert group_intervals(mixed, Panel(READERS.tp[::-1, order], READERS.fp[::-1, order])) == group_intervals(
        FRAMES, READERS
    )


def test_copies_of_a_frame_within_its_case_add_no_certainty():
    frames = layout(("1", "0") * 30)
    readers = one_study(experts("moderate", ("1", "0") * 30), 95, 0)
    copied = Panel(readers.tp.repeat(10, 1), readers.fp.repeat(10, 1))
    once, tenfold = (
        group_intervals(frames, readers),
        group_intervals(layout(("1" * 10, "0" * 10) * 30), copied),
    )
    assert ends(tenfold["sens"]) == pytest.approx(ends(once["sens"]), abs=1)
    apart = group_intervals(layout((("1",) * 10 + ("0",) * 10) * 30), copied)
    assert np.ptp(ends(apart["sens"])) < 0.6 * np.ptp(ends(once["sens"]))


def test_a_model_that_fails_whole_cases_is_not_given_the_readers_independence():
    frames = layout(("1111",) * 12 + ("0",) * 12)
    lesions = np.flatnonzero(frames.lesions)
    # Each reader misses one lesion in every case, so their errors do not cluster at all.
    readers, model = perfect(frames, 24), perfect(frames, 1)
    for reader, row in enumerate(readers.tp):
        row[lesions[reader % 4 :: 4]] = 0
    model.tp[0, lesions[:4]] = 0
    found = difference_intervals(frames, readers, model)["sens"]
    assert found.estimate == pytest.approx(100 * (11 / 12 - 3 / 4))
    assert found.low <= 100 * stats.binomtest(11, 12).proportion_ci(method="wilson").low - 75


@pytest.mark.parametrize("on_set", [False, True])
def test_counts_and_complements_mirror_their_rates(on_set):
    for found, top in (
        (group_intervals(FRAMES, READERS), 100),
        (difference_intervals(FRAMES, READERS, MODEL), 0),
        (difference_intervals(FRAMES, READERS, perfect(FRAMES, 1)), 0),
    ):
        bounds = {metric: ends(one, on_set) for metric, one in found.items()}
        assert bounds["fnr"] == pytest.approx(top - bounds["sens"][::-1])
        assert bounds["fpr"] == pytest.approx(top - bounds["spec"][::-1])
        assert bounds["tp"] == pytest.approx(bounds["sens"] * 0.21)
        assert bounds["fn"] == pytest.approx(top * 0.21 - bounds["tp"][::-1])
        assert bounds["tn"] == pytest.approx(bounds["image_spec"] * 0.46)


@pytest.mark.parametrize(("found", "cases"), [(1, 1), (12, 12), (9, 12), (0, 7), (2700, 3000)])
def test_cases_that_are_found_or_missed_whole_get_clopper_and_pearsons_interval(found, cases):
    frames = layout(("111",) * cases)
    tp = np.tile(frames.case < found, (50, 1)).astype(int)
    exact = 100 * np.array(stats.binomtest(found, cases).proportion_ci())
    sens = group_intervals(frames, Panel(tp, 0 * tp), ["sens"])["sens"]
    assert ends(sens) == pytest.approx(exact, abs=0.05 * np.ptp(exact))


def test_on_these_frames_the_interval_is_a_little_wider_than_students_whatever_the_cases():
    readers = one_study(PEOPLE, 95, 0)
    values = table(FRAMES, readers)[:, METRICS.index("spec")]
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    found = group_intervals(FRAMES, readers)["spec"]
    assert found.set_low < low < high < found.set_high
    assert found.set_high - found.set_low < 1.3 * (high - low)
    unknown = group_intervals(FrameSet.build(FRAMES.lesions), readers)["spec"]
    assert ends(unknown, on_set=True) == pytest.approx(ends(found, on_set=True))


@pytest.mark.parametrize("cases", [None, ["a patient"] * 64 + [""]])
def test_without_cases_no_mean_has_an_interval_on_new_ones(cases):
    for one in group_intervals(FrameSet.build(FRAMES.lesions, cases), READERS).values():
        assert (one.low, one.high, one.why) == (None, None, NO_CASES)
    said = group_intervals(FrameSet.build(FRAMES.lesions, cases, independent=True), READERS)
    assert all(one.bounds() for one in said.values())


@given(
    st.lists(st.text("0012", min_size=1, max_size=3), min_size=1, max_size=24), st.integers(0, 8), st.data()
)
def test_any_readings_give_a_proper_interval_or_a_reason(cases, readers, data):
    frames, rng = layout(tuple(cases)), np.random.default_rng(0)

    def panel(rows):
        finds, alarms = (
            data.draw(st.sampled_from(values)) for values in ([0, 0.1, 0.9, 1], [0, 0.02, 1, 30])
        )
        shape = (rows, len(frames.case))
        return Panel(rng.binomial(frames.lesions, finds, shape), rng.poisson(alarms, shape))

    group, lesions = panel(readers), frames.lesions.sum()
    tops = {"tp": lesions, "fn": lesions, "tn": (frames.lesions == 0).sum(), "fp": np.inf}
    for signed, found in enumerate(
        [group_intervals(frames, group), difference_intervals(frames, group, panel(1))]
    ):
        for metric, one in found.items():
            if one.why:
                assert one.low is one.high is None
                continue
            top = tops.get(metric, 100)
            assert (-top if signed else 0) <= one.low <= one.set_low <= one.estimate
            assert one.estimate <= one.set_high <= one.high <= top
            assert 0.01 < one.high - one.low < np.inf


@pytest.mark.parametrize(
    ("cases", "readers", "metric", "why"),
    [
        (("10",) * 5, 5, "sens", ""),
        (("10",) * 5, 4, "sens", "at least 5 readers with a value, and there are only 4."),
        (("10",), 9, "spec", ""),
        (("1",) * 9, 9, "tn", "cannot be measured without lesion-free frames."),
        (("1",) * 9, 9, "spec", "cannot be measured without lesion-free frames."),
        (("0",) * 9, 9, "sens", "cannot be measured without lesions."),
        (PAPER, 0, "sens", "not defined for any reader."),
    ],
)
def test_too_little_data_gives_a_reason_instead(cases, readers, metric, why):
    frames = layout(cases)
    found = group_intervals(frames, perfect(frames, readers))[metric]
    assert why in found.why
    assert (found.low is None) == bool(why) == bool(found.why)


def test_panels_of_the_wrong_shape_are_refused():
    with pytest.raises(ValueError, match="one row"):
        difference_intervals(FRAMES, READERS, READERS)
    with pytest.raises(ValueError, match="65 frames"):
        group_intervals(FRAMES, Panel(READERS.tp[:, 1:], READERS.fp[:, 1:]))


def test_the_simulators_truth_is_what_it_draws():
    people = experts("strong", PAPER * 100)
    drawn = group_means(table(people.frames, one_study(people, 400, 0)))
    for metric in METRICS[len(COUNTS) :]:
        assert drawn[METRICS.index(metric)] == pytest.approx(people.truth()[metric], abs=1.5)
    model = people.model(81, 70).truth()
    assert (model["sens"], model["spec"]) == pytest.approx((81, 70))
