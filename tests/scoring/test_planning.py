import numpy as np
import pytest

from benchmarks.planning import READERS, experts, observe, one_study, pilot
from benchmarks.simulator import ALL_OR_NOTHING, PAPER, layout
from scoring.errors import InputError
from scoring.planning import plan
from scoring.rules.frames import FrameSet
from scoring.stats.intervals import Panel, group_intervals

PLAN = pilot("moderate", 1, 25)


def test_at_the_pilots_own_size_it_gives_the_pilots_width():
    people = experts("moderate", PAPER * 4)
    readers = one_study(people, 25, 0)
    intervals = group_intervals(people.frames, readers)
    for metric, width in plan(people.frames, readers).half_width(25, 100).items():
        assert width == pytest.approx((intervals[metric].high - intervals[metric].low) / 2, rel=0.05)


def test_predictions_match_simulated_studies():
    planned = pilot("moderate", 100, 300)
    people = experts("moderate", PAPER * 10)
    widths, passed = observe(people, advantage=5, studies=400)
    assert planned.half_width(READERS, 250) == pytest.approx(widths, rel=0.1)
    assert planned.erring_as_readers().power(READERS, 250, advantage=5) == pytest.approx(passed, abs=0.08)
    _, passed = observe(people, advantage=5, studies=400, errors=ALL_OR_NOTHING)
    assert planned.power(READERS, 250, advantage=5) == pytest.approx(passed, abs=0.08)


def test_the_fewest_cases_are_just_enough():
    cases = PLAN.cases_for_width(50, 5)
    assert max(PLAN.half_width(50, cases).values()) <= 5 < max(PLAN.half_width(50, cases - 1).values())
    cases = PLAN.cases_for_power(50, 0.9, margin=5, advantage=2)
    assert PLAN.power(50, cases - 1, 5, 2) < 0.9 <= PLAN.power(50, cases, 5, 2)
    # Its 25 cases are worth 5.88 with lesions, and planning needs 5.
    assert PLAN.cases_for_width(50, 60) == PLAN.fewest_cases == 22


def test_cases_cannot_make_up_for_readers_or_for_a_poor_model():
    assert PLAN.cases_for_width(5, 1) is None
    assert PLAN.cases_for_power(1000, advantage=-5) is None
    assert PLAN.power(1000, 10_000, advantage=-5) < 0.025


def test_flawless_readers_can_still_be_planned_for():
    frames = layout()
    tp = np.tile(frames.lesions, (9, 1))
    planned = plan(frames, Panel(tp, 0 * tp))
    assert (planned.power(9, 25), planned.power(9, 2500)) == (0, 1)


@pytest.mark.parametrize(
    ("cases", "readers", "why"),
    [
        (PAPER, 4, "at least 5 readers"),
        (PAPER[3:], 25, "cases with lesions"),
        (("1",) * 9, 25, "specificity"),
    ],
)
def test_a_small_pilot_is_refused(cases, readers, why):
    people = experts("weak", cases)
    with pytest.raises(InputError, match=why):
        plan(people.frames, one_study(people, readers, 0))


def test_a_pilot_without_cases_is_refused():
    people = experts("weak", PAPER)
    with pytest.raises(InputError, match="Planning counts cases"):
        plan(FrameSet.build(people.frames.lesions), one_study(people, 25, 0))


@pytest.mark.parametrize(
    ("ask", "why"),
    [
        (lambda: PLAN.half_width(4, 100), "at least 5 readers"),
        (lambda: PLAN.power(25, 21), "at least 22 cases"),
        (lambda: PLAN.power(25, 100, advantage=float("nan")), "advantage"),
        (lambda: PLAN.cases_for_width(25, 0), "above 0"),
        (lambda: PLAN.cases_for_power(25, 80), "such as 0.8"),
    ],
)
def test_senseless_questions_are_refused(ask, why):
    with pytest.raises(InputError, match=why):
        ask()
