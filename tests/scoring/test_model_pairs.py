import math

import numpy as np
import pytest
from scipy.stats import binomtest

from scoring.rules.frames import FrameSet
from scoring.stats.intervals import Panel
from scoring.stats.model_pairs import ModelPair


def pair(only_a, only_b, both, cases=None, known=True):
    found = np.repeat([[1, 0, 1], [0, 1, 1]], [only_a, only_b, both], 1)
    frames = FrameSet.build([1] * found.shape[1], cases, known)
    return ModelPair(frames, *(Panel(own[None], np.zeros_like(own[None])) for own in found))


@pytest.mark.parametrize(("only_a", "only_b"), [(5, 0), (6, 0), (12, 4), (3, 9), (7, 6), (4, 4)])
def test_on_separate_lesions_it_is_mcnemars_exact_test(only_a, only_b):
    one, exact = pair(only_a, only_b, 30).of("sens"), binomtest(only_a, only_a + only_b).pvalue
    assert one.interval.estimate == pytest.approx(100 * (only_a - only_b) / (only_a + only_b + 30))
    assert one.p == pytest.approx(exact, rel=0.1, abs=0.005)
    assert (one.p < 0.05) == (one.interval.low > 0 or one.interval.high < 0) == (exact < 0.05)


def test_many_lesions_of_two_cases_settle_nothing():
    one = pair(40, 0, 0, list("ab") * 20).of("sens")
    assert one.interval.estimate == 100 and one.interval.low < 0 and one.p == pytest.approx(0.5, abs=0.03)


def test_what_cannot_be_said_is_left_empty():
    unknown = pair(9, 0, 1, known=False).of("sens")
    assert (unknown.interval.estimate, unknown.interval.low) == (90, None) and math.isnan(unknown.p)
    assert "without lesion-free frames" in pair(9, 0, 1).of("spec").interval.why
    assert "not defined for both" in pair(9, 0, 0).of("ppv").interval.why
