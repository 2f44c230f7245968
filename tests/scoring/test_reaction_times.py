"""Reaction times and the rate of false alarms: their estimates, and what their intervals must do."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks import clip_intervals
from scoring.rules.clips.changes import alarm_changes, on_recent_boxes
from scoring.rules.clips.reactions import HORIZON_SECONDS
from scoring.rules.clips.timing import Timing
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import ALARM_RATE
from scoring.rules.points import Points
from scoring.stats.bootstrap import added_cases
from scoring.stats.cases import CaseCounts
from scoring.stats.count_jackknives import count_jackknives
from scoring.stats.intervals import Intervals, Panel, group_intervals
from scoring.stats.reaction_times import Curve, curve_times, mean_difference, mean_interval, mean_jackknife
from scoring.stats.verdict import judge

LENGTHS = (6, 30, 12, 60, 8, 4)
CLIPS = FrameSet.build([1, 2, 1, 3, 0, 0], list("abbcde"), timings=[Timing(10 * s, s) for s in LENGTHS])
RNG = np.random.default_rng(0)
SECONDS = np.where(RNG.random((9, 7)) < 0.25, np.nan, RNG.lognormal(0.5, 1, (9, 7)).round(1))
TIMES = curve_times(np.nanmax(SECONDS))


def test_the_curve_its_median_and_its_area_are_kaplan_and_meiers():
    missed = np.isnan(SECONDS)
    sample = stats.CensoredData(SECONDS[~missed], right=np.full(missed.sum(), TIMES[-1]))
    theirs, curve = stats.ecdf(sample), Curve.of(CLIPS, SECONDS, TIMES)
    assert [one.estimate for one in curve.shares] == pytest.approx(100 * theirs.cdf.evaluate(TIMES))
    assert curve.median.estimate == theirs.cdf.quantiles[theirs.cdf.probabilities >= 0.5][0]
    area = theirs.sf.evaluate(TIMES[TIMES < HORIZON_SECONDS]).sum() / 10
    assert mean_interval(CLIPS, SECONDS).estimate == pytest.approx(area)
    assert mean_jackknife(CLIPS, SECONDS).values.mean() == pytest.approx(area)


def test_the_curve_ends_at_the_sensitivity_and_its_intervals():
    tp = np.stack([(~np.isnan(SECONDS))[:, CLIPS.frame_of_lesion == clip].sum(1) for clip in range(6)], 1)
    sens, end = group_intervals(CLIPS, Panel(tp, 0 * tp))["sens"], Curve.of(CLIPS, SECONDS, TIMES).shares[-1]
    assert end.estimate == pytest.approx(sens.estimate)
    assert (*end.bounds(), *end.bounds(True)) == pytest.approx((*sens.bounds(), *sens.bounds(True)), abs=2)


def test_missing_the_slow_lesions_never_looks_sooner():
    hasty = np.where(SECONDS > 1, np.nan, SECONDS)
    assert np.nanmean(hasty) < np.nanmean(SECONDS)
    assert mean_interval(CLIPS, hasty).estimate > mean_interval(CLIPS, SECONDS).estimate
    assert mean_difference(CLIPS, SECONDS, hasty[:1]).estimate > 0
    assert Curve.of(CLIPS, hasty, TIMES).median.estimate == math.inf


def test_each_interval_holds_the_narrower_claim_and_needs_readers_and_cases():
    curve = Curve.of(CLIPS, SECONDS, TIMES)
    for one in (curve.median, mean_interval(CLIPS, SECONDS), *curve.shares):
        assert one.low <= one.set_low <= one.estimate <= one.set_high <= one.high
    few = Curve.of(CLIPS, SECONDS[:4], TIMES).median
    assert (few.bounds(), few.bounds(True), "only 4" in few.why) == (None, None, True)
    unknown = Curve.of(replace(CLIPS, cases_known=False), SECONDS, TIMES).median
    assert (unknown.bounds(), unknown.bounds(True)) == (None, curve.median.bounds(True))
    assert unknown.why.startswith("Not every clip has a case")


def test_a_model_that_is_instant_on_six_lesions_may_still_miss_on_new_cases():
    clips = FrameSet.build([1] * 6, list("abcdef"), timings=[Timing(150, 6.0)] * 6)
    mean = mean_interval(clips, np.zeros((1, 6)), is_model=True)
    # Clopper and Pearson's bound for no miss in six.
    assert mean.bounds() == pytest.approx((0, HORIZON_SECONDS * (1 - 0.025 ** (1 / 6))), abs=0.05)


def test_false_alarms_are_a_rate_over_time_and_not_over_clips():
    fp = np.tile(np.array(LENGTHS) // 2, (5, 1))
    left_out = count_jackknives(CaseCounts(CLIPS, 0 * fp, fp), [ALARM_RATE])[ALARM_RATE].left_out
    assert left_out == pytest.approx(np.full((5, 5), 30))
    rate = group_intervals(CLIPS, Panel(0 * fp, fp))[ALARM_RATE]
    assert rate.high > rate.estimate == pytest.approx(30)
    assert rate.bounds(on_set=True) == pytest.approx((30, 30), abs=0.5)


def test_a_silent_model_may_raise_an_alarm_every_second_on_an_unseen_clip():
    clips = FrameSet.build([0] * 20, None, True, [Timing(600, 60.0)] * 20)
    none = np.zeros((50, 20), int)
    found = Intervals(clips, Panel(none, none), Panel(none[:1], none[:1])).of(ALARM_RATE)
    assert (found.estimate, found.high) == (0, pytest.approx(60 * (1 - 0.025 ** (1 / 20)), rel=0.05))


def test_readers_added_case_is_no_better_than_a_short_clip_that_was_seen():
    counts = CaseCounts(CLIPS, np.zeros((5, 6), int), np.tile([0, 0, 0, 0, 0, 2], (5, 1)))
    worst = added_cases(counts, is_model=False)[0].ravel()
    assert worst[2] / worst[-1] > 2 / LENGTHS[-1]


def test_a_model_that_marks_everything_does_not_pass_where_readers_have_hardly_any_specificity():
    clips = FrameSet.build([1, 0] * 20, independent=True, timings=[Timing(1500, 60)] * 40)
    rng, everything = np.random.default_rng(0), clips.lesions[None]
    readers = Panel(clips.lesions * (rng.random((20, 40)) < 0.8), rng.poisson(3, (20, 40)))
    marks_all, flawless = (judge(clips, readers, Panel(everything, np.full((1, 40), fp))) for fp in (60, 0))
    assert marks_all.differences["spec"].set_low > -5
    assert (marks_all.set_verdict, flawless.set_verdict) == ("inconclusive", "non_inferior")
    assert "Compare the false alarms" in marks_all.sentences("It", "them")[0]


def points(*rows):
    """Each is a clip, a video frame and x."""
    clip, video_frame, x = np.array(rows).T
    return Points(0 * clip, clip, np.column_stack([x, x]).astype(float), video_frame)


def test_an_alarm_is_kept_if_the_other_reading_has_one_within_a_second():
    a, b = (
        points((0, 5, 10), (0, 30, 10), (1, 5, 10)),
        points((0, 14, 200), (0, 40, 10), (2, 5, 10), (2, 20, 9)),
    )
    found = alarm_changes(CLIPS, a, b, 1)
    assert (found.gained[0], found.lost[0], found.kept[0]) == (3, 2, 1)


def test_an_alarm_is_on_a_prompt_that_was_there_up_to_a_second_before():
    own = points((0, 19, 50), (0, 20, 50), (0, 30, 62), (0, 30, 70), (0, 31, 50), (1, 20, 50))
    found = on_recent_boxes(CLIPS, own, np.full(6, 3.0), points((0, 20, 50)), np.array([[40.0, 40, 20, 20]]))
    assert found.tolist() == [False, True, True, False, False, False]


def test_intervals_on_six_lesions_hold_the_truth_in_simulated_studies():
    found = clip_intervals.measure(clip_intervals.SCENARIOS[0], studies=15)
    assert min(map(min, found.values())) >= 85
