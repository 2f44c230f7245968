import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.coverage import LEAST_COVERAGE, MOST_PASSED, Design, among, measure
from benchmarks.planning import experts, one_study
from benchmarks.simulator import PAPER, layout
from scoring.counts import Counts, FrameSet
from scoring.groups import group_means
from scoring.intervals import Interval, Panel, difference_intervals, group_intervals
from scoring.jackknife import Jackknife
from scoring.metrics import COUNTS, METRICS, reader_metrics

PEOPLE = experts("moderate", PAPER)
FRAMES, READERS, MODEL = PEOPLE.frames, one_study(PEOPLE, 25, 0), one_study(PEOPLE, 1, 1)


def table(frames, panel, only=None):
    tn, unused = (frames.lesions == 0) & (panel.fp == 0), np.zeros(0, bool)
    counts = Counts(
        np.ones(tn.shape, bool), unused, unused, panel.tp, tn, panel.fp, frames.lesions - panel.tp
    )
    return reader_metrics(frames, counts, only)


def perfect(frames, readers):
    tp = np.tile(frames.lesions, (readers, 1))
    return Panel(tp, 0 * tp)


def ends(interval):
    return np.array([interval.low, interval.high])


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
    jackknife = Jackknife(FRAMES, READERS.tp, READERS.fp)
    found = jackknife.analyse(metric)
    cases = np.flatnonzero(jackknife.cases.sizes(metric))
    again = [table(FRAMES, READERS, FRAMES.case != case)[:, METRICS.index(metric)].mean() for case in cases]
    assert found.estimate + found.shifts == pytest.approx(again)


def test_the_order_of_frames_does_not_matter():
    order = np.random.default_rng(0).permutation(65)
    mixed = FrameSet(FRAMES.lesions[order], FRAMES.case[order])
    assert group_intervals(mixed, Panel(READERS.tp[:, order], READERS.fp[:, order])) == group_intervals(
        FRAMES, READERS
    )


def test_copies_of_a_frame_within_its_case_add_no_certainty():
    frames = layout(("1", "0") * 30)
    readers = one_study(experts("moderate", ("1", "0") * 30), 25, 0)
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
    found = difference_intervals(frames, readers, model, ["sens"])["sens"]
    assert found.estimate == pytest.approx(100 * (11 / 12 - 3 / 4))
    assert found.low <= 100 * stats.binomtest(11, 12).proportion_ci(method="wilson").low - 75


def test_counts_and_complements_restate_their_rates():
    for found, top in (
        (group_intervals(FRAMES, READERS), 100),
        (difference_intervals(FRAMES, READERS, MODEL), 0),
    ):
        assert ends(found["fnr"]) == pytest.approx(top - ends(found["sens"])[::-1])
        assert ends(found["fpr"]) == pytest.approx(top - ends(found["spec"])[::-1])
        assert ends(found["tp"]) == pytest.approx(ends(found["sens"]) * 0.21)
        assert ends(found["fn"]) == pytest.approx(ends(found["fnr"]) * 0.21)
        assert ends(found["tn"]) == pytest.approx(ends(found["image_spec"]) * 0.46)


def test_flawless_readers_get_wilsons_interval_for_the_cases():
    frames = layout(("111", "000") * 12)
    wilson = stats.binomtest(12, 12).proportion_ci(method="wilson")
    sens = group_intervals(frames, perfect(frames, 50), metrics=["sens"])
    assert sens == {"sens": Interval(100, pytest.approx(100 * wilson.low), 100)}


@given(st.lists(st.text("0012", min_size=1, max_size=3), max_size=24), st.integers(0, 8), st.data())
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
            assert (-top if signed else 0) <= one.low <= one.estimate <= one.high <= top
            assert 0.01 < one.high - one.low < np.inf


@pytest.mark.parametrize(
    ("cases", "readers", "metric", "why"),
    [
        (("10",) * 5, 5, "sens", ""),
        (("10",) * 5, 4, "sens", "at least 5 readers with a value, and there are only 4."),
        (("1",) * 4 + ("0",) * 30, 9, "sens", "at least 5 cases with lesions, and there are only 4."),
        (("1",) * 4 + ("0",) * 30, 9, "spec", ""),
        (("1" * 30,) + ("1",) * 9, 9, "sens", "so unequal in size that they count as 1.6,"),
        (("110",) * 9, 9, "spec", "at least 10 cases with lesion-free frames, and there are only 9."),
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


@pytest.mark.parametrize(("copies", "studies"), [(1, 1000), (10, 300)])
def test_coverage_and_the_pass_rate_at_the_margin(copies, studies):
    design = Design("", PAPER * copies, 25, studies)
    rates = measure(design, ["weak", "strong"], [(0.14, 0.16)], ("sens", "spec"))
    assert min(among(rates, "mean") + among(rates, "difference")).value >= LEAST_COVERAGE
    assert max(among(rates, "passed")).value <= MOST_PASSED
    if copies == 1:
        assert min(among(rates, "plain")).value < 88
