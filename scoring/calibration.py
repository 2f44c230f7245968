"""Click error per device, and the tolerance that follows from it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from scoring.points import Point

DEVICES = ("desktop", "laptop", "tablet", "phone")
SD, HD = (854, 480), (1920, 1080)
WIDEST_SD = 1280
SLIP_SHARE = 0.05
MIN_RUNS = 5

Size = tuple[int, int]
Error = TypeVar("Error", float, NDArray[np.float64])

# Table 1 of the ClinExpPICCOLO paper, in frame pixels.
PAPER_ERRORS = {
    SD: dict(zip(DEVICES, (2.11, 2.12, 5.60, 11.88), strict=True)),
    HD: dict(zip(DEVICES, (4.10, 4.11, 16.18, 34.23), strict=True)),
}


@dataclass(frozen=True)
class Card:
    """A black calibration frame and the centres of its crosses."""

    size: Size
    crosses: tuple[Point, ...]


CARDS = (
    Card(SD, ((150, 110), (470, 360), (720, 170))),
    Card(HD, ((1540, 240), (380, 460), (1080, 860))),
    Card(SD, ((400, 100), (130, 370), (690, 390))),
    Card(HD, ((300, 860), (860, 300), (1640, 780))),
)


@dataclass(frozen=True)
class Aim:
    """A calibration click, as its offset from the nearest cross.

    `outcome` is "hit" for the first click on a cross, "repeat" for later ones, or "slip".
    Only hits are averaged, so every cross weighs the same.
    """

    size: Size
    dx: float
    dy: float
    outcome: str

    @property
    def error(self) -> float:
        return math.hypot(self.dx, self.dy)


def judge(card: Card, clicks: Iterable[Point]) -> list[Aim]:
    """Match clicks, in the order made, to the card's crosses."""
    aims = []
    found = set()
    for click in clicks:
        gap, cross = min((math.dist(click, cross), cross) for cross in card.crosses)
        if gap > SLIP_SHARE * card.size[0]:
            outcome = "slip"
        else:
            outcome = "repeat" if cross in found else "hit"
            found.add(cross)
        aims.append(Aim(card.size, click[0] - cross[0], click[1] - cross[1], outcome))
    return aims


@dataclass(frozen=True)
class Run:
    """One completed calibration."""

    device: str
    aims: Sequence[Aim]

    def hits(self, size: Size) -> list[Aim]:
        return [aim for aim in self.aims if aim.size == size and aim.outcome == "hit"]


@dataclass(frozen=True)
class DeviceError:
    """A device's mean click error at one size. With too few runs, the paper's value is used."""

    device: str
    size: Size
    runs: int
    measured: float | None

    @property
    def source(self) -> str:
        return "study" if self.runs >= MIN_RUNS else "paper"

    @property
    def used(self) -> float:
        if self.measured is not None and self.source == "study":
            return self.measured
        return PAPER_ERRORS[self.size][self.device]


class Tolerances:
    """How far from a lesion a point may lie, given a study's calibration runs.

    >>> round(Tolerances().for_frame("phone", width=960), 2)
    13.35
    """

    def __init__(self, runs: Iterable[Run] = ()) -> None:
        means = defaultdict(list)
        for run in runs:
            for size in (SD, HD):
                if hits := run.hits(size):
                    means[run.device, size].append(fmean(aim.error for aim in hits))
        self.errors = {
            (device, size): DeviceError(device, size, len(values), fmean(values) if values else None)
            for device in DEVICES
            for size in (SD, HD)
            for values in [means[device, size]]
        }

    def for_frame(self, device: str, width: int) -> float:
        return scale_error({size: self.errors[device, size].used for size in (SD, HD)}, width)


def scale_error(errors: Mapping[Size, Error], width: int) -> Error:
    """The tolerance on a frame of this width, from the click errors on the two sizes of card."""
    size = SD if width <= WIDEST_SD else HD
    return errors[size] * (width / size[0])
