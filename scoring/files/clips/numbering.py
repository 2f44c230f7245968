"""The order of files that each belong to one video frame, and whether any is missing."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import PurePath

from scoring.errors import InputError
from scoring.files.layouts.extras import some_of
from scoring.files.names import fold

DIGITS = re.compile(r"([0-9]{1,30})")


def natural(text: str) -> list[int | str]:
    """A key that sorts 2 before 10."""
    return [int(part) if at % 2 else part for at, part in enumerate(DIGITS.split(fold(text)))]


def numbers_in(file: PurePath) -> tuple[int, ...]:
    return tuple(map(int, DIGITS.findall(file.stem)))


def in_order(files: Iterable[PurePath]) -> list[PurePath]:
    """The files in natural order. Each needs a number of its own."""
    ordered = sorted(files, key=lambda file: (natural(file.stem), file))
    if plain := [file for file in ordered if not numbers_in(file)]:
        raise InputError(
            f"Without the number of a video frame in the name: {some_of(plain)}. Rename or remove."
        )
    for one, other in pairwise(ordered):
        if natural(one.stem) == natural(other.stem):
            raise InputError(f"{one} and {other} have the same number. Keep one.")
    return ordered


def first_gap(ordered: Sequence[PurePath]) -> str:
    """Where the numbers leave their usual step, in words. "" if they never do."""
    numbers = list(map(numbers_in, ordered))
    steps = [_step(one, other) for one, other in pairwise(numbers)]
    usual = 1 if 1 in steps else Counter(steps).most_common(1)[0][0] if steps else 0
    # Times, such as 0, 33, 67 and 100 ms, are rounded.
    gaps = [at for at, step in enumerate(steps) if step <= 0 or abs(step - usual) > (usual >= 10)]
    if not gaps:
        return ""
    more = f", and in {len(gaps) - 1:,} more places" if len(gaps) > 1 else ""
    return f"the numbers jump from {ordered[gaps[0]].name} to {ordered[gaps[0] + 1].name}{more}"


def _step(one: tuple[int, ...], other: tuple[int, ...]) -> int:
    """How far a name's one changing number moves. 0 if several change."""
    changes = [after - before for before, after in zip(one, other, strict=False) if after != before]
    return changes[0] if len(changes) == 1 and len(one) == len(other) else 0


def one_for_each(
    files: Iterable[PurePath], clip: str, length: int, noun: str, pictures: Sequence[PurePath] = ()
) -> list[PurePath]:
    """A clip's masks or annotations in order, from whatever number they start. `pictures` are its own files, if any."""
    ordered = in_order(files)
    own, theirs = list(map(numbers_in, ordered)), list(map(numbers_in, pictures))
    if own == theirs:
        return ordered
    gap, where = first_gap(ordered), ordered[0].parent
    # Between 0 and 1 people differ. Any other shift of names that overlap means that files are missing.
    shifted = bool(set(own) & set(theirs)) and {own[0][-1], theirs[0][-1]} != {0, 1}
    if len(ordered) == length and not (gap or shifted or first_gap(pictures)):
        return ordered
    if len(ordered) == length:
        fault = f'The {noun}s in {where} are not numbered as the video frames of "{clip}" are'
    else:
        fault = f'"{clip}" has {length:,} video frames, but {where} holds {len(ordered):,} {noun}s'
    unmatched = _unmatched(ordered, pictures, noun) if set(own) & set(theirs) else gap
    raise InputError(
        f"{fault}{unmatched and ': '}{unmatched}. Give one for each video frame, empty where it shows nothing."
    )


def _unmatched(files: Sequence[PurePath], pictures: Sequence[PurePath], noun: str) -> str:
    said = []
    for some, others, lack in ((pictures, files, noun), (files, pictures, "video frame")):
        known = set(map(numbers_in, others))
        if alone := [file for file in some if numbers_in(file) not in known]:
            said.append(f"there is no {lack} for {some_of(alone)}")
    return ", and ".join(said)
