"""Planning from assumptions, against textbook formulas and a pilot drawn from those assumptions."""

import math

import numpy as np
import pytest

from scoring import plan_study
from scoring.assumed import variances
from scoring.assumed.assumptions import AIMS, INPUTS, Assumptions
from scoring.errors import InputError
from scoring.planning import plan
from scoring.rules.frames import FrameSet
from scoring.stats.cases import Cases
from scoring.stats.intervals import Panel

ONE_LESION_EACH = {"with_lesion": 100, "lesions": 1, "clear": 0, "clips": True}


def test_where_only_cases_differ_the_size_is_that_for_a_proportion():
    size = plan_study(sensitivity=80, half_width=2, sensitivity_spread=0, case_spread=1, **ONE_LESION_EACH)
    assert size.cases == pytest.approx(1.96**2 * 80 * 20 / 2**2, rel=0.05)
    assert size.achieved(size.cases) <= 2 < size.achieved(size.cases - 1)


def test_where_all_readers_change_alike_the_size_is_mcnemars():
    given = {"gain_spread": 0, "gain_case_spread": 1, "repeatability": 0, **ONE_LESION_EACH}
    size = plan_study("paired", sensitivity=60, gain=10, **given)
    assert size.cases == pytest.approx((1.96 + 0.8416) ** 2 * (60 * 40 + 70 * 30) / 10**2, rel=0.03)


def test_copies_of_a_picture_add_nothing():
    given = ONE_LESION_EACH | {"likeness": 1, "size_spread": 0}
    assert plan_study(**given | {"lesions": 4}).cases == plan_study(**given).cases


def test_the_components_are_those_of_a_pilot_that_follows_the_assumptions():
    none = dict.fromkeys(["sensitivity_spread", "specificity_spread", "case_spread", "likeness"], 0)
    assumed = Assumptions(sensitivity=70, specificity=60, **none)
    one, copies, rng = variances.layout(assumed), 10, np.random.default_rng(0)
    cases = np.concatenate([one.case + copy * variances.CASES for copy in range(copies)])
    frames = FrameSet(np.tile(one.lesions, copies), cases)
    rate, shape = variances.Answers.of(one, "spec", 60).false_points, (60, len(cases))
    pilot = plan(frames, Panel(rng.binomial(frames.lesions, 0.7, shape), rng.poisson(rate, shape)))
    for metric, derived in variances.one_reading(assumed).components.items():
        seen = pilot.components[metric]
        assert seen.mean == pytest.approx(derived.mean, abs=0.5)
        assert copies * seen.reader_by_case == pytest.approx(derived.reader_by_case, rel=0.05)
        assert copies * seen.case == pytest.approx(derived.case, rel=0.1, abs=0.05)
        assert copies * seen.model_worst == pytest.approx(derived.model_worst, rel=0.05)


@pytest.mark.parametrize(("mean", "spread"), [(1, 0.5), (1.01, 2), (2.5, 0), (3, 0.5), (8, 1)])
def test_cases_have_the_assumed_sizes(mean, spread):
    frames = variances.layout(Assumptions(with_lesion=80, lesions=mean, size_spread=spread))
    lesions = np.bincount(frames.case, frames.lesions)[:80]
    assert (frames.lesion_cases, lesions.mean()) == (80, pytest.approx(mean, abs=0.01))
    if mean >= 3:
        assert lesions.std() / mean == pytest.approx(spread, rel=0.15)


@pytest.mark.parametrize("aim", AIMS)
def test_each_worse_assumption_asks_for_no_fewer_cases(aim):
    size = plan_study(aim)
    needed = [worse.size.cases or math.inf for worse in size.if_worse]
    assert len(needed) >= 6
    assert size.cases <= min(needed)
    assert max(needed) == needed[-1] > size.cases


@pytest.mark.parametrize("aim", AIMS)
def test_the_paragraph_states_every_assumption_and_credits_only_kept_defaults(aim):
    defaults = Assumptions(aim=aim)
    used = [name for name in INPUTS if defaults.uses(name)]
    steps = {
        name: 3 if name in ("readers", "with_lesion") else (11 + at) / 1000 for at, name in enumerate(used)
    }
    given = {name: round(getattr(defaults, name) + step, 3) for name, step in steps.items()}
    paragraph = plan_study(aim, **given).paragraph
    assert [name for name, value in given.items() if f"{value:g}" not in paragraph] == []
    assert "ClinExpPICCOLO" not in paragraph
    assert "ClinExpPICCOLO paper's experts" in plan_study(aim).paragraph


def test_by_default_a_model_has_the_variance_of_one_that_fails_on_whole_cases():
    assumed = Assumptions(aim="model", specificity=80)
    cases, rng = Cases.of(variances.layout(assumed)), np.random.default_rng(0)
    # The share of cases that, with three false points on each frame, gives odds of 4.
    fails = rng.random((4000, variances.CASES)) < 1 / (1 + 4 * 3 * cases.frames.sum() / cases.clear.sum())
    tn, fp = ~fails @ cases.clear, 3 * fails @ cases.frames
    trials = variances.one_reading(assumed).components["spec"].model_trials
    assert (tn / (tn + fp)).var() == pytest.approx(0.8 * 0.2 / trials, rel=0.15)


def test_a_model_that_errs_as_readers_do_needs_fewer_cases_and_is_told_the_risk():
    cautious, size = plan_study("model"), plan_study("model", errs_as_readers=True)
    (risk,) = (one for one in size.if_worse if "whole cases" in one.change)
    assert size.cases < risk.size.cases == cautious.cases
    assert "whole cases" in cautious.paragraph and "whole cases" not in size.paragraph


def test_too_few_readers_get_no_number():
    size = plan_study(readers=5)
    assert (size.cases, size.paragraph, size.if_worse) == (None, "", [])
    assert "No number of cases" in size.answer


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"aim": "roc"}, "Choose one of"),
        ({"sensitivity": 0.86}, "from 1 to 99"),
        ({"sensitivity": math.nan}, "from 1 to 99"),
        ({"readers": 10.5}, "whole number"),
        ({"gain": 5}, "does not use: gain"),
        ({"aim": "paired", "gain": 20}, "cannot gain"),
        ({"aim": "paired", "clips": True, "endpoint": "spec"}, "sensitivity alone"),
        ({"aim": "model", "clips": True}, "come in runs"),
        ({"aim": "model", "advantage": -5}, "below the margin"),
        ({"sensitivity": 99, "sensitivity_spread": 12}, "cannot spread"),
        ({"clear": 0}, "at least 1 lesion-free"),
    ],
)
def test_impossible_assumptions_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        plan_study(**given)
