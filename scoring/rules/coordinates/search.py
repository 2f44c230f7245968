"""The convention under which a set of coordinates fits the lesions best, if that is no coincidence."""

import math
from typing import NamedTuple

import numpy as np

from scoring.rules.coordinates import candidates
from scoring.rules.coordinates.candidates import Family
from scoring.rules.coordinates.conventions import AS_GIVEN, Convention, fitting
from scoring.rules.coordinates.evidence import Pairs, Targets, evenly
from scoring.rules.coordinates.given import Coordinates, Floats, Indices, centres_and_extents

# The odds that are asked of another convention, after allowing for how many were tried.
ODDS = 50
# Coordinates that are off their frames are refused in any case, so less is asked before naming a convention.
ODDS_IF_OFF = 5
# What a row that is off its frame costs a convention, and the share of such rows that rules one out.
LOG_OFF, MOST_OFF = 2.0, 0.2
# A sound reader or model may lie to one side by this many radii, or lean to the middle or the edge by these factors.
BIAS, LEANS, LOG_BIASED = 0.7, (0.9, 1.1, 1.2, 1.35), 2.0
POINTS_A_FRAME, OTHER_POINTS, PROPOSALS = 8, 100, 40


class Better(NamedTuple):
    """A convention that fits better. It is `certain` if it is a usual one, at the square of the odds asked."""

    convention: Convention
    certain: bool


class _Best(NamedTuple):
    """A family's best convention, and the logarithm of its odds against chance."""

    log_odds: float
    family: Family
    value: Floats


def better_convention(
    given: Coordinates, targets: Targets, of_masks: bool = False, searches: int = 1
) -> Better | None:
    """`searches` is the number of such sets that are looked at, each of which could fit by coincidence."""
    given = given.take(_sample(given, targets))
    pairs = Pairs(given, targets)
    if not len(pairs.row):
        return None
    share, extent = AS_GIVEN.spread(given, np.ones((1, 2)))
    off = int((~fitting(share, extent)).sum())
    as_given = _evidence_as_given(pairs, share) - LOG_OFF * off
    found = [_best(family, given, pairs) for family in candidates.usual(given, of_masks)]
    if not of_masks:
        found += _estimates(given, pairs, as_given)
    best = max(found, key=lambda one: one.log_odds)
    needed = math.log(searches * (ODDS_IF_OFF if off > MOST_OFF * len(given) else ODDS))
    if best.log_odds - as_given < needed:
        return None
    convention = best.family.convention.with_value(best.value)
    specific = pairs.evidence_of_frames(convention.spread(given, best.value[None])[0][0], given.frame)
    if specific + best.family.log_prior < needed:
        return None
    return Better(convention, not convention.estimated and best.log_odds - as_given >= 2 * needed)


def _sample(given: Coordinates, targets: Targets) -> Indices:
    """A few rows of each frame with a lesion, and some of the others. They are the same each time."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(given.scored))
    covered = targets.cover(given)[rows]
    judged = rows[covered][given.frame[rows[covered]].argsort(kind="stable")]
    frame = given.frame[judged]
    rank = np.arange(len(frame)) - frame.searchsorted(frame)
    return np.concatenate([judged[rank < POINTS_A_FRAME], rows[~covered][:OTHER_POINTS]])


def _evidence_as_given(pairs: Pairs, share: Floats) -> float:
    """The best case for the coordinates as they are: exact, a little biased, or no better than chance."""
    offsets = pairs.offsets(share)
    near = offsets[0][:, np.hypot(*offsets[0]) < 2]
    bias = np.median(near, axis=1, keepdims=True) if near.size else np.zeros((2, 1))
    shifted = offsets - bias / max(1, np.linalg.norm(bias) / BIAS)
    leaning = pairs.offsets(0.5 + (share - 0.5) * np.array(LEANS)[:, None, None])
    exact, *biased = pairs.evidence(np.vstack([offsets, shifted, leaning]))[:, 0].tolist()
    return float(max(exact, max(biased) - LOG_BIASED, 0))


def _best(family: Family, given: Coordinates, pairs: Pairs) -> _Best:
    share, extent = family.convention.spread(given, family.values)
    off = (~fitting(share, extent)).sum(1)
    possible = np.flatnonzero(off <= MOST_OFF * len(given))
    if not possible.size:
        return _Best(-math.inf, family, family.values[0])
    log_odds = (
        pairs.evidence(pairs.offsets(share[possible]))[:, 0] - LOG_OFF * off[possible] + family.log_prior
    )
    return _Best(float(log_odds.max()), family, family.values[possible[log_odds.argmax()]])


def _estimates(given: Coordinates, pairs: Pairs, as_given: float) -> list[_Best]:
    chosen = evenly(np.arange(len(pairs.row)), PROPOSALS)
    row, lesion = pairs.row[chosen], pairs.lesion[chosen]
    raw = centres_and_extents(given.numbers[row], given.form)[0] + given.whole_pixels / 2
    families = candidates.estimated(raw, pairs.targets.centre[:, lesion].T, given.sizes[row])
    rough = [_best(family, given, pairs) for family in families]
    promising = [one for one in rough if one.log_odds - one.family.log_prior > max(as_given, 0)]
    return [_best(candidates.around(one.family, one.value), given, pairs) for one in promising]
