import numpy as np
import pytest

from scoring.rules.frames import FrameSet
from scoring.rules.reader_agreement import MISSING, Votes, rating_votes
from scoring.stats.agreement_intervals import agreement_intervals

# Four raters of twelve units, as in Gwet's irrCAC, whose results these are.
RATERS = ["123321412---", "1233224125--", "-33323422513", "12332441251-"]
GIVEN = np.array([[MISSING if one == "-" else int(one) - 1 for one in rater] for rater in RATERS])


def separate(items, known=True):
    return FrameSet.build([1] * items, independent=known)


@pytest.mark.parametrize(
    ("ordered", "expected"), [(False, [0.81818, 0.76117, 0.77544]), (True, [0.97538, 0.86494, 0.914])]
)
def test_the_coefficients_are_those_of_irrcac(ordered, expected):
    assert list(Votes(GIVEN, 5, ordered).coefficients().values()) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("ordered", [False, True])
def test_the_jackknife_equals_leaving_each_reader_out(ordered):
    votes = Votes(GIVEN, 5, ordered)
    quick = votes.coefficients(votes.without_each_reader())
    for reader in range(len(GIVEN)):
        slow = Votes(np.delete(GIVEN, reader, 0), 5, ordered).coefficients()
        assert {name: own[reader] for name, own in quick.items()} == pytest.approx(slow)


def test_readers_who_all_agree_give_no_kappa_and_no_certainty():
    found = agreement_intervals(separate(7), Votes(np.ones((10, 7), int), 2))
    assert found["kappa"].estimate is None and "all answers are the same" in found["kappa"].why
    percent = found["percent"]
    assert percent.low < percent.set_low < percent.estimate == percent.high == 100


def test_copies_of_a_frame_within_its_case_add_no_certainty_about_new_cases():
    rng = np.random.default_rng(1)
    given = (rng.random((200, 10)) < rng.random(10)).astype(int)

    def width(items, own):
        one = agreement_intervals(items, Votes(own, 2))["ac1"]
        return one.high - one.low

    copies = FrameSet.build([1] * 80, list("abcdefghij") * 8)
    assert width(copies, np.tile(given, 8)) == pytest.approx(width(separate(10), given))
    assert width(separate(80), np.tile(given, 8)) < width(separate(10), given) / 2


def test_no_interval_without_cases_or_readers():
    given = np.random.default_rng(2).integers(0, 2, (6, 9))
    unknown = agreement_intervals(separate(9, known=False), Votes(given, 2))["kappa"]
    assert unknown.low is None and unknown.set_low < unknown.estimate < unknown.set_high
    few = agreement_intervals(separate(9), Votes(given[:2], 2))["percent"]
    assert (few.estimate, few.set_low) == (pytest.approx(100 * np.mean(given[0] == given[1])), None)
    for readers in (0, 1):
        assert agreement_intervals(separate(9), Votes(given[:readers], 2))["percent"].estimate is None


def test_ratings_keep_their_scale_or_are_joined_into_steps():
    on_scale = rating_votes(np.array([[1.0, 2, 5]]), 5)
    assert (on_scale.given.tolist(), on_scale.categories) == ([[0, 1, 4]], 5)
    assert rating_votes(np.arange(1000.0)[None], 5).tally.sum(1).tolist() == [100] * 10
    assert (rating_votes(np.full((2, 2), np.nan)).given == MISSING).all()
