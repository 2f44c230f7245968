"""Whose coordinates are misread, if anyone's: the whole file's, one device's, or some readers'."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from scoring.rules.coordinates.conventions import AS_GIVEN, Convention
from scoring.rules.coordinates.evidence import Pairs, Targets
from scoring.rules.coordinates.given import Coordinates, Flags, Floats, Indices
from scoring.rules.coordinates.patterns import evident_convention
from scoring.rules.coordinates.search import ODDS, better_convention
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.matching import match_inside
from scoring.rules.points import Points

# Readers are searched one by one, from the worst fit, until this many in a row and 1% of all gave nothing.
PATIENCE = 15
WORST_READERS = 5  # Before a convention is taken to be everyone's, so many are searched for another.
NEARLY = 0.1  # Of the frame.


@dataclass(frozen=True)
class Misreading:
    """Rows that fit another convention, and which of them lie on a lesion as given and by that one.

    Only the `judged` rows were compared with lesions. Unless it is `grave`, too few points are affected to stop for.
    """

    rows: Indices
    convention: Convention
    judged: Flags
    hits_as_given: Flags
    hits: Flags
    grave: bool = True
    device: str = ""


def find_misreadings(
    given: Coordinates,
    truth: GroundTruth | None,
    devices: Mapping[str, Flags] | None = None,
    of_masks: bool = False,
) -> list[Misreading]:
    """No row is in two of them. `devices` has each device's rows. Without `truth`, only the numbers are looked at."""
    if truth is None:
        evident, none = None if of_masks else evident_convention(given), np.zeros(len(given), bool)
        return [Misreading(np.arange(len(given)), evident, none, none, none)] if evident else []
    return list(_Search(given, truth, of_masks).misreadings(devices or {})) if len(given) else []


def far_better(before: int, after: int, judged: int) -> bool:
    """Whether `after` points on a lesion are far more than `before`, of `judged`.

    With enough frames, any slight bias of a sound model is significant. So this is asked as well.

    >>> far_better(10, 20, 21), far_better(2, 9, 30), far_better(500, 560, 1000)
    (True, True, False)
    """
    gain = after - before
    return gain >= max(2, judged / 12, min(before / 2, (judged - before) / 3))


def _nearly_alike(given: Coordinates, one: Convention, other: Convention) -> bool:
    return bool((abs(one.place(given).xy - other.place(given).xy) <= NEARLY * given.sizes).all())


class _Search:
    def __init__(self, given: Coordinates, truth: GroundTruth, of_masks: bool) -> None:
        self.given, self.frames, self.of_masks = given, truth.frames, of_masks
        self.targets, self.runs = Targets(given, truth), cache(truth.runs)
        self.readers = int(given.reader.max()) + 1
        self.left = np.ones(len(given), bool)

    def misreadings(self, devices: Mapping[str, Flags]) -> Iterator[Misreading]:
        whole = self._judge(np.arange(len(self.given)), 1)
        if self.readers == 1 and len(devices) < 2:
            yield from filter(None, [whole])
            return
        as_given = self._by_reader(AS_GIVEN).clip(0)
        if self._holds_for_all(whole, as_given):
            yield from filter(None, [whole])
            return
        for device, own in devices.items():
            rows = np.flatnonzero(own)
            found = self._judge(rows, len(devices)) if 0 < len(rows) < len(own) else None
            if found and self._holds_for_all(found, as_given):
                self.left[rows] = False
                yield replace(found, device=device)
        if self.readers > 1:
            yield from self._of_readers(as_given)

    def _of_readers(self, as_given: Floats) -> Iterator[Misreading]:
        reader, fruitless = self.given.reader, 0
        largest = np.zeros(self.readers)
        np.maximum.at(largest, reader, self.given.numbers.max(1))
        # Fractions first, since they need no lesion. Among readers who fit no better than chance, the busiest.
        for suspect in np.lexsort((-np.bincount(reader), as_given, largest > 1)).tolist():
            if fruitless >= PATIENCE + self.readers // 100:
                return
            if not (rows := np.flatnonzero(self.left & (reader == suspect))).size:
                continue
            found = self._judge(rows, self.readers)
            fruitless = 0 if found and found.grave else fruitless + 1
            if found and found.grave:
                found = self._with_others(found, as_given)
                self.left[found.rows] = False
                yield found

    def _with_others(self, found: Misreading, as_given: Floats) -> Misreading:
        """Add the readers who fit the same convention, which all of them together then estimate again."""
        alike = self._by_reader(found.convention) - as_given > math.log(ODDS * self.readers)
        alike[self.given.reader[found.rows[0]]] = True
        rows = np.flatnonzero(self.left & alike[self.given.reader])
        together = self._judge(rows, 1) if len(rows) > len(found.rows) else None
        return together if together and together.grave else found

    def _holds_for_all(self, found: Misreading | None, as_given: Floats) -> bool:
        """Whether none of its readers clearly fits better as given, or by a convention of their own."""
        if not found or not found.grave:
            return False
        reader = self.given.reader[found.rows]
        readers = np.unique(reader)
        evidence = self._by_reader(found.convention)[readers]
        if (as_given[readers] - evidence.clip(0)).max() >= math.log(ODDS**2 * len(readers)):
            return False
        busiest = -np.bincount(reader)[readers]
        for worst in readers[np.lexsort((busiest, evidence.clip(0)))[:WORST_READERS]].tolist():
            rows = reader == worst
            own = self._judge(found.rows[rows], ODDS * len(readers))
            if own and own.hits.sum() >= 2 * found.hits[rows].sum() + 2:
                return False
        return True

    def _by_reader(self, convention: Convention) -> Floats:
        given, evidence = self.given.take(self.targets.cover(self.given)), np.zeros(self.readers)
        if len(given):
            pairs = Pairs(given, self.targets, apart=True)
            share, _ = convention.spread(given, np.array([convention.value]))
            evidence[pairs.readers] = pairs.evidence(pairs.offsets(share))[0]
        return evidence

    def _judge(self, rows: Indices, searches: int) -> Misreading | None:
        given = self.given.take(rows)
        evident = None if self.of_masks else evident_convention(given)
        better = better_convention(given, self.targets, self.of_masks, searches)
        if not (convention := better.convention if better else evident):
            return None
        if evident and convention.estimated and _nearly_alike(given, convention, evident):
            convention = evident  # An estimate would also take out the reader's own bias.
        judged = self.targets.cover(given)
        found = Misreading(
            rows, convention, judged, self._hits(given, AS_GIVEN), self._hits(given, convention)
        )
        before, after = int(found.hits_as_given.sum()), int(found.hits.sum())
        refused = not AS_GIVEN.place(given).fits.all()
        if after < before and not refused:
            return None
        if evident or far_better(before, after, int(judged.sum())):
            return found
        # Any two of these are enough.
        return replace(found, grave=sum([bool(better and better.certain), after > before, refused]) >= 2)

    def _hits(self, given: Coordinates, convention: Convention) -> Flags:
        placed = convention.place(given)
        hits = self.targets.cover(given) & placed.fits
        points = Points(given.reader[hits], given.frame[hits], placed.xy[hits])
        hits[hits] = match_inside(self.frames, self.runs, points).lesion >= 0
        return hits
