"""Agreement and consensus from runs, against the same sums over pixels."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage

from scoring.rules.agreement import measure_agreement
from scoring.rules.consensus import RULES, consensus_of
from scoring.rules.lesions import find_lesions, lesions_by_number

# A cell of 6 by 6 pixels is a speck alone, and part of a lesion beside another.
outlines = st.lists(
    arrays(np.uint8, (4, 5), elements=st.sampled_from([0, 0, 1, 2])).map(
        lambda cells: find_lesions(cells.repeat(6, 0).repeat(6, 1))
    ),
    min_size=2,
    max_size=5,
)


def without_specks(marked):
    regions, _ = ndimage.label(marked, np.ones((3, 3)))
    kept = marked & (np.bincount(regions.ravel())[regions] >= 50)
    return kept, len(np.unique(regions[kept]))


@given(outlines)
def test_agreement_and_every_rule_match_a_count_of_pixels(truths):
    masks, found = [truth.labels > 0 for truth in truths], measure_agreement([truth.runs for truth in truths])
    dice = [
        2 * (a & b).sum() / (a.sum() + b.sum()) if (a | b).any() else 1 for a, b in combinations(masks, 2)
    ]
    assert found.dice == pytest.approx(np.mean(dice))
    assert found.own_dice[0] == pytest.approx(np.mean(dice[: len(masks) - 1]))
    assert found.counts == tuple(len(truth.lesions) for truth in truths)
    lesions = [truth.labels == number + 1 for truth in truths for number in range(len(truth.lesions))]
    assert found.same_lesions == all((lesion & mask).any() for lesion in lesions for mask in masks)
    votes = np.sum(masks, 0)
    marked = {"majority": votes > len(masks) / 2, "intersection": votes == len(masks), "union": votes > 0}
    for rule, pixels in marked.items():
        assert np.array_equal(consensus_of(truths, rule).labels > 0, without_specks(pixels)[0])
        plain = [find_lesions(mask) for mask in masks]
        assert len(consensus_of(plain, rule).lesions) == without_specks(pixels)[1]
    assert found.majority == len(consensus_of(truths, "majority").lesions)


def bars(*spans):
    """Lesions of 10 px in height, each as its number, first column and stop."""
    labels = np.zeros((10, 100), np.uint8)
    for number, first, stop in spans:
        labels[:, first:stop] = number
    return lesions_by_number(labels)


TOUCHING, PIECES = bars((1, 0, 20), (2, 20, 50)), bars((1, 0, 20), (1, 30, 50))


@pytest.mark.parametrize(
    ("truths", "areas"),
    [
        ([TOUCHING] * 2, [[200, 300]] * 3),
        ([PIECES] * 3, [[400]] * 3),
        (
            [TOUCHING, bars((1, 2, 24), (2, 24, 52)), bars((1, 4, 22), (2, 22, 54), (3, 80, 90))],
            [[200, 300], [180, 280], [220, 320, 100]],
        ),
        ([TOUCHING, TOUCHING, bars()], [[200, 300], [], [200, 300]]),
        ([TOUCHING, bars((1, 0, 50))], [[500]] * 3),
    ],
    ids=["touching", "pieces", "shifted", "one saw none", "one saw one"],
)
def test_lesions_that_every_expert_numbered_alike_are_neither_joined_nor_split(truths, areas):
    assert [[lesion.area for lesion in consensus_of(truths, rule).lesions] for rule in RULES] == areas


def test_two_empty_masks_agree_and_one_expert_has_no_dice():
    empty = find_lesions(np.zeros((9, 9), bool))
    assert measure_agreement([empty.runs] * 2).dice == 1
    assert measure_agreement([empty.runs]).dice is None
    assert consensus_of([empty] * 3, "union").lesions == ()
