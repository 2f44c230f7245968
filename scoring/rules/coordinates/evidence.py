"""How strongly points gather on lesions, as a log likelihood ratio against points that fall by chance.

A reader or model finds each lesion with some probability, its skill, and then scatters about the lesion's
centre. Neither is known, so the ratio is averaged over a few of each. A lesion counts once, however many points
are on it: a hundred readers who click one fold are one coincidence.
"""

import numpy as np

from scoring.rules.coordinates.given import Coordinates, Flags, Floats, Indices
from scoring.rules.ground_truth import GroundTruth

SKILLS = np.array([0.3, 0.6, 0.95])
SCATTERS = np.array([0.15, 0.5, 1.5])  # In lesion radii.
SMALLEST_RADIUS = 0.015  # Of the frame's width. Nobody points more finely.
MOST_FRAMES, MOST_LESIONS = 120, 8
# A model's errors last through a clip, so more of its video frames would count one coincidence many times.
MOST_OF_A_CLIP = 3


class Targets:
    """The lesions of up to `MOST_FRAMES` of the frames that have points, each as a disc of its own area."""

    def __init__(self, given: Coordinates, truth: GroundTruth) -> None:
        total = len(truth.frames.lesions)
        sizes = np.zeros((total, 2))
        sizes[given.frame] = given.sizes
        marked = np.bincount(given.frame[given.scored], minlength=total) > 0
        frames = np.flatnonzero(marked & (truth.frames.lesions > 0))
        if truth.clip_starts:
            by_clip = np.split(frames, frames.searchsorted(truth.clip_starts))
            frames = np.concatenate([evenly(own, MOST_OF_A_CLIP) for own in by_clip])
        frames = evenly(frames, MOST_FRAMES)
        rows = [
            (frame, lesion.x, lesion.y, lesion.area)
            for frame in frames.tolist()
            for lesion in sorted(truth.lesions(frame), key=lambda lesion: -lesion.area)[:MOST_LESIONS]
        ]
        table = np.array(rows, float).reshape(-1, 4)
        frame = table[:, 0].astype(np.intp)
        self.count = np.bincount(frame, minlength=total)
        self.first = self.count.cumsum() - self.count
        size = sizes[frame].T
        radius = np.maximum(np.sqrt(table[:, 3] / np.pi), SMALLEST_RADIUS * size[0])
        # Both are (2, lesions), in shares of the frame.
        self.centre, self.radius = table[:, 1:3].T / size, radius / size
        self.frame = frame

    def cover(self, given: Coordinates) -> Flags:
        """Which rows are scored, and on one of these frames."""
        return given.scored & (self.count[given.frame] > 0)

    def offsets(self, share: Floats, lesion: Indices) -> Floats:
        """How far (..., 2, n) places lie from the centres of n lesions along each axis, in radii."""
        return (share - self.centre[:, lesion]) / self.radius[:, lesion]

    def density(self, offsets: Floats, lesion: Indices) -> Floats:
        """How much likelier than by chance (m, 2, n) offsets are, for each scatter, as (m, scatters, n).

        The scatter is Student's, whose long tail makes a near miss unremarkable.
        """
        variance = np.square(SCATTERS)[:, None]
        area = np.pi * self.radius[:, lesion].prod(0)
        return variance / area / np.square(variance + np.square(offsets).sum(1, keepdims=True))


class Pairs:
    """Each scored row with each lesion of its frame. Evidence is of all the rows, or with `apart`, of each reader."""

    def __init__(self, given: Coordinates, targets: Targets, apart: bool = False) -> None:
        self.targets, counts = targets, targets.count[given.frame] * given.scored
        row = np.repeat(np.arange(len(given)), counts)
        lesion = targets.first[given.frame[row]] + np.arange(len(row)) - (counts.cumsum() - counts)[row]
        cell = given.reader[row] * apart * len(targets.frame) + lesion
        order = cell.argsort(kind="stable")
        self.row, self.lesion = row[order], lesion[order]
        cells, self._starts, self._points = np.unique(cell[order], return_index=True, return_counts=True)
        self.readers, self._reader_starts = np.unique(cells // max(len(targets.frame), 1), return_index=True)

    def offsets(self, share: Floats) -> Floats:
        """From the rows' (m, 2, n) places, those of the pairs."""
        return self.targets.offsets(share[:, :, self.row], self.lesion)

    def evidence(self, offsets: Floats, chance: Floats | float = 1.0) -> Floats:
        """For m sets of the pairs' offsets: the (m, readers) evidence."""
        density = self.targets.density(offsets, self.lesion)
        ratio = np.add.reduceat(density, self._starts, -1) / self._points / chance
        terms = np.log1p(SKILLS[:, None, None, None] * (ratio - 1))
        totals = np.add.reduceat(terms, self._reader_starts, -1)
        top = totals.max((0, 2), keepdims=True)
        return np.log(np.exp(totals - top).mean((0, 2))) + top[0, :, 0]

    def evidence_of_frames(self, share: Floats, frame: Indices) -> float:
        """The evidence that (2, n) places suit their own frames better than the other frames' places do.

        Lesions and points both favour the middle of a frame, and neighbours in a video share their places.
        """
        lesion = self.lesion[self._starts]
        others = frame[:, None] != self.targets.frame[lesion]
        density = self.targets.density(self.targets.offsets(share.T[:, :, None], lesion), lesion)
        chance = (density * others[:, None]).sum(0) / others.sum(0).clip(1)
        return float(self.evidence(self.offsets(share[None]), chance.clip(1))[0, 0])


def evenly(rows: Indices, most: int) -> Indices:
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]
