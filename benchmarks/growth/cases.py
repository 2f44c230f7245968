"""The studies that are measured, and what is noted of each piece of work."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

SLUG = "s"
READERS, FRAMES, CLIPS, MODELS = 170, 65, 20, 3
TIMES = 10
# How many times the usual readers, and frames.
SIZES = {"usual": (1, 1), "readers": (TIMES, 1), "frames": (1, TIMES)}


class Design(NamedTuple):
    name: str
    conditions: tuple[str, ...] = ("",)
    rating: str = ""
    diagnosis: bool = False
    clips: bool = False


DESIGNS = {
    "single": Design("single"),
    "crossover": Design("crossover", ("unaided", "aided"), rating="point"),
    "second-look": Design("second-look", ("unaided", "aided"), rating="frame"),
    "training": Design("training", ("pretest", "posttest"), diagnosis=True),
    "clips": Design("single", clips=True),
}


class Cost(NamedTuple):
    """CPU seconds, database queries, and megabytes at the peak."""

    seconds: float
    queries: int
    megabytes: float

    def after(self, first: "Cost") -> "Cost":
        """Of both pieces of work in turn."""
        return Cost(
            self.seconds + first.seconds, self.queries + first.queries, max(self.megabytes, first.megabytes)
        )


@dataclass(frozen=True)
class Case:
    """One design at one size, with a folder of its own under `root`."""

    root: Path
    kind: str
    size: str

    @property
    def design(self) -> Design:
        return DESIGNS[self.kind]

    @property
    def folder(self) -> Path:
        return self.root / f"{self.kind}-{self.size}"

    @property
    def readers(self) -> int:
        return READERS * SIZES[self.size][0]

    @property
    def frames(self) -> int:
        return (CLIPS if self.design.clips else FRAMES) * SIZES[self.size][1]
