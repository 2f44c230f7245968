"""How often the check of coordinates stops sound input, how often it catches misread input, and what it costs.

Models and readers are simulated on the lesions of each SOURCE, which is a folder or zip of frames and masks.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import require, timed
from scoring.files.dataset import read_dataset
from scoring.files.tables import read_table
from scoring.rules.calibration import DEVICES
from scoring.rules.coordinates.conventions import AS_GIVEN
from scoring.rules.coordinates.given import CENTRE, CORNER, POINT, Coordinates, Floats
from scoring.rules.coordinates.misreadings import Misreading, find_misreadings
from scoring.rules.ground_truth import GroundTruth

MOST_STOPPED, LEAST_CAUGHT = 0.005, 0.9
Random = np.random.Generator


@dataclass(frozen=True)
class Pointer:
    """Finds a share `skill` of the lesions, `scatter` radii off their centres, and adds `false` points a frame.

    Those scatter about the middle by `spread` of the frame. `pull` draws every point that share of the way
    to the middle, `shift` moves it down by that many radii, and a `stubborn` one keeps a case's false places.
    """

    skill: float
    scatter: float = 0.3
    false: float = 0.1
    spread: float = 0.22
    pull: float = 0
    shift: float = 0
    stubborn: bool = False


GOOD, POOR = Pointer(0.9), Pointer(0.45, 0.5, 0.6)
READER, CARELESS = Pointer(0.8, 0.45, 0.2), Pointer(0.1, 1, 0.8)
SOUND = {
    "good": GOOD,
    "poor": POOR,
    "near misses": Pointer(0.9, 1.3),
    "drawn to the middle": Pointer(0.7, 0.4, 0.3, pull=0.15),
    "always a little low": Pointer(0.8, 0.4, shift=0.6),
    "random points": Pointer(0, false=1.5, spread=1),
    "near the middle": Pointer(0, false=1, spread=0.06),
    "always the middle": Pointer(0, false=1, spread=0),
    "one wrong place in each video": Pointer(0.1, false=1, stubborn=True),
}


def _padded(share: float) -> Callable[[Floats, Floats], Floats]:
    return lambda xy, size: (
        (xy + (size.max(1, keepdims=True) - size) * share) * 640 / size.max(1, keepdims=True)
    )


# Written apart from the product's conventions, so that a fault in those shows here.
POINTS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "fractions": lambda xy, size: xy / size,
    "percent": lambda xy, size: 100 * xy / size,
    "900 wide": lambda xy, size: xy * 900 / size[:, :1],
    "437 wide": lambda xy, size: xy * 437 / size[:, :1],
    "352×352": lambda xy, size: xy * 352 / size,
    "half": lambda xy, size: xy / 2,
    "double": lambda xy, size: xy * 2,
    "0.55 and 0.7": lambda xy, size: xy * (0.55, 0.7),
    "swapped": lambda xy, size: xy[:, ::-1],
    "from the bottom": lambda xy, size: xy * (1, -1) + size * (0, 1),
    "origin at the centre": lambda xy, size: xy - size / 2,
    "640×640, padded around": _padded(0.5),
    "640×640, padded after": _padded(0),
}
BOXES: dict[str, tuple[str, Callable[[Floats, Floats], list[Floats]]]] = {
    "centre for corner": (CORNER, lambda xy, extent: [xy, extent]),
    "corner for centre": (CENTRE, lambda xy, extent: [xy - extent / 2, extent]),
    "far corner for size": (CORNER, lambda xy, extent: [xy - extent / 2, xy + extent / 2]),
}
MASKS = {"masks padded around": _padded(0.5), "masks padded after": _padded(0)}


class Simulation:
    def __init__(self, source: Path) -> None:
        dataset, self.reading_seconds = timed(partial(read_dataset, source))
        truth = GroundTruth(dataset.frame_set, dataset.labels)
        lesions = {frame: truth.lesions(frame) for frame in np.flatnonzero(truth.frames.lesions).tolist()}
        self.truth = replace(truth, lesions_of=lesions.__getitem__)
        self.sizes = np.array(list(dataset.sizes.values()), float)
        self.frame = np.array([frame for frame, own in lesions.items() for _ in own])
        self.centre = np.array([(one.x, one.y) for own in lesions.values() for one in own])
        self.radius = np.sqrt([[one.area / np.pi] for own in lesions.values() for one in own])

    def points(self, pointer: Pointer, frames: int | None, rng: Random) -> tuple[Coordinates, Floats]:
        """The points on all frames, or on so many frames with a lesion, and the sizes of their boxes."""
        shown = rng.permutation(np.unique(self.frame))[:frames] if frames else np.arange(len(self.sizes))
        found = np.isin(self.frame, shown) & (rng.random(len(self.frame)) < pointer.skill)
        offsets = rng.normal((0, pointer.shift), pointer.scatter, (found.sum(), 2))
        wrong = np.repeat(shown, rng.poisson(pointer.false, len(shown)))
        places = rng.normal(0.5, pointer.spread, (max(len(wrong), len(self.sizes)), 2)) % 1
        if pointer.stubborn:
            places = places[self.truth.frames.case[wrong]] + rng.normal(0, 0.01, (len(wrong), 2))
        frame = np.concatenate([self.frame[found], wrong])
        sizes = self.sizes[frame]
        xy = np.vstack(
            [self.centre[found] + offsets * self.radius[found], places[: len(wrong)] * self.sizes[wrong]]
        )
        xy = (xy + pointer.pull * (sizes / 2 - xy)).clip(1, sizes - 1)
        radius = np.vstack([self.radius[found], rng.choice(self.radius, len(wrong))])
        return Coordinates.of(frame, xy, sizes), 2 * np.minimum(radius, np.minimum(xy, sizes - xy))

    def table(self, pointers: list[Pointer], rng: Random) -> Coordinates:
        parts = [self.points(pointer, None, rng)[0] for pointer in pointers]
        frame = np.concatenate([part.frame for part in parts])
        reader = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        table = Coordinates.of(frame, np.vstack([part.numbers for part in parts]), self.sizes[frame])
        return replace(table, reader=reader)

    def stops(self, given: Coordinates, of_masks: bool = False) -> list[Misreading]:
        devices = (
            {device: given.reader % 4 == at for at, device in enumerate(DEVICES)}
            if given.reader.any()
            else {}
        )
        return [one for one in find_misreadings(given, self.truth, devices, of_masks) if one.grave]

    def sound(self, pointer: Pointer, frames: int | None, run: int, rng: Random) -> bool:
        """Whether sound points, boxes or stretched masks are stopped."""
        right, extent = self.points(pointer, frames, rng)
        xy, square = right.numbers, np.full_like(right.sizes, 640)
        boxes = replace(right, numbers=np.hstack([xy - extent / 2, extent]), form=CORNER)
        masks = replace(right, numbers=xy * square / right.sizes, stated=square)
        return bool(self.stops([right, boxes, masks][run % 3], of_masks=run % 3 == 2))

    def misread(self, how: str, pointer: Pointer, frames: int | None, rng: Random) -> tuple[bool, bool]:
        """Whether it is stopped or refused, and whether the convention named puts the points back."""
        right, extent = self.points(pointer, frames, rng)
        if how in BOXES:
            given = replace(
                right, numbers=np.hstack(BOXES[how][1](right.numbers, extent)), form=BOXES[how][0]
            )
        else:
            stated = np.full_like(right.sizes, 640) if how in MASKS else right.sizes
            numbers = (POINTS | MASKS)[how](right.numbers, right.sizes)
            given = replace(right, numbers=numbers, stated=stated, form=POINT)
        if not (found := self.stops(given, how in MASKS)):
            return not AS_GIVEN.place(given).fits.all(), False
        error = abs(found[0].convention.place(given).xy - right.numbers) / right.sizes
        return True, bool(np.median(error.max(1)) < 0.02)

    def some_misread(self, readers: int, every: int, rng: Random) -> tuple[bool, bool]:
        """Whether a table with one reader in `every` at half size is stopped, and for exactly those readers."""
        table = self.table([READER] * readers, rng)
        wrong = table.reader % every == 0
        found = self.stops(replace(table, numbers=table.numbers / (1 + wrong[:, None])))
        named = sorted(row for one in found for row in one.rows.tolist())
        return bool(found), named == np.flatnonzero(wrong).tolist()


def _rates(trial: Callable[[], tuple[bool, bool]], runs: int) -> Floats:
    return np.mean([trial() for _ in range(runs)], axis=0)


def _report(source: Path, runs: int) -> Iterator[tuple[str, bool]]:
    simulation, rng = Simulation(source), np.random.default_rng(12)
    print(f"\n{source.name}\nSound input that is stopped, of {6 * runs} each: 5 frames, 12 frames, all")
    stopped = []
    for name, pointer in SOUND.items():
        counts = [
            sum(simulation.sound(pointer, n, run, rng) for run in range(6 * runs)) for n in (5, 12, None)
        ]
        print(f"  {name:32}" + "".join(f"{count:6}" for count in counts))
        stopped += [count / (6 * runs) for count in counts]
    tables = sum(
        bool(simulation.stops(simulation.table([READER] * 7 + [CARELESS], rng))) for _ in range(runs)
    )
    print(f"  In all: {np.mean(stopped):.2%}. Tables of 8 readers, one careless: {tables} of {runs}")
    yield (
        f"{source.name}: sound input is seldom stopped",
        np.mean(stopped) <= MOST_STOPPED and tables <= runs / 20,
    )

    print(f"Misread input, % of {runs} stopped / named: good on 5 frames, on 12, on all; poor on all")
    for how in [*POINTS, *BOXES, *MASKS]:
        cases = (GOOD, 5), (GOOD, 12), (GOOD, None), (POOR, None)
        rates = [_rates(partial(simulation.misread, how, *case, rng), runs) for case in cases]
        print(f"  {how:26}" + "".join(f"{100 * caught:8.0f} /{100 * named:4.0f}" for caught, named in rates))
        yield f"{source.name}: a good model's {how} is caught", rates[2][0] >= LEAST_CAUGHT
    for name, every in (("one reader of 12", 12), ("one device of 4", 4)):
        caught, named = _rates(partial(simulation.some_misread, 12, every, rng), runs)
        print(f"  {name + ', at half size':36}{100 * caught:8.0f} /{100 * named:4.0f}")
        yield f"{source.name}: {name} is caught", caught >= LEAST_CAUGHT
    _report_time(simulation, rng)


def _report_time(simulation: Simulation, rng: Random) -> None:
    _, seconds = timed(partial(simulation.stops, simulation.table([POOR], rng)), runs=5)
    print(
        f"A poor model: {seconds:.3f} s, or {seconds / simulation.reading_seconds:.1%} of reading the source"
    )
    table = simulation.table([READER] * 9_900 + [CARELESS] * 100, rng)
    found, seconds = timed(partial(simulation.stops, table))
    with TemporaryDirectory() as folder:
        path, rows = Path(folder, "clicks.csv"), np.column_stack([table.reader, table.frame, table.numbers])
        np.savetxt(path, rows, "%g", ",", header="reader,frame,x,y", comments="")
        _, parsing = timed(
            lambda: [(row.number("x"), row.number("y")) for row in read_table(path, ["x"]).rows]
        )
    print(
        f"10,000 readers, {len(table):,} clicks, {len(found)} stops: {seconds:.2f} s, "
        f"or {seconds / parsing:.0%} of parsing their x and y"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+", metavar="SOURCE")
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    require(dict(target for source in options.sources for target in _report(source, options.runs)))


if __name__ == "__main__":
    main()
