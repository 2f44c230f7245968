"""The diagram's boxes. Each follows from the one before it, by what was lost or added on the way."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

MOST_PARTS = 10


class Box(NamedTuple):
    """`parts` add up to `n`, if there are any."""

    label: str
    n: int
    parts: Sequence[tuple[str, int]] = ()


class Stage(NamedTuple):
    box: Box
    lost: Box | None = None
    added: Box | None = None


class Flow(NamedTuple):
    """`trunk` ends with all who started. Several `arms` share them out, and are then summed in `total`."""

    trunk: list[Stage]
    arms: list[list[Stage]]
    total: Box | None


class Recruitment(NamedTuple):
    """`personal` links were made, and `open` ones were answered. `outside` says what other readers there are."""

    personal: int = 0
    open: int = 0
    screened_out: int = 0
    withdrawn: int = 0
    live: int = 0
    outside: Sequence[tuple[str, int]] = ()


class Person(NamedTuple):
    """One who `passed` fewer than all the stages is left out, for the reason `why`."""

    arm: str
    group: str
    passed: int
    why: str = ""


def flow_of(
    recruited: Recruitment, people: Sequence[Person], stages: Sequence[str], groups: Sequence[str]
) -> Flow:
    """`stages` names those that follow the start. `groups` gives the order of the last box's parts."""
    trunk, arms = _recruiting(recruited), sorted({one.arm for one in people})

    def analysed(label: str, own: Sequence[Person]) -> Box:
        counts = Counter(one.group for one in own if one.passed == len(stages))
        return _box(label, [(name, counts[name]) for name in groups], "Other groups")

    def lane(own: Sequence[Person]) -> list[Stage]:
        found = []
        for index, label in enumerate(stages):
            whys = Counter(one.why for one in own if one.passed == index)
            box = Box(label, sum(one.passed > index for one in own))
            lost = _box("Left out", whys.most_common(), "Other reasons") if whys else None
            found.append(Stage(analysed(label, own) if index == len(stages) - 1 else box, lost))
        return found

    if not any(arms):
        return Flow(trunk, [lane(people)], None)
    members = {arm: [one for one in people if one.arm == arm] for arm in arms}
    lanes = [[Stage(Box(arm, len(own))), *lane(own)] for arm, own in members.items()]
    return Flow(trunk, lanes, analysed(f"{stages[-1]}, in all", people) if len(lanes) > 1 else None)


def _box(label: str, parts: Sequence[tuple[str, int]], rest: str = "") -> Box:
    """Empty parts are left out, and the smallest of too many are joined under the name `rest`."""
    parts = [part for part in parts if part[1]]
    total = sum(n for _, n in parts)
    if len(parts) > MOST_PARTS:
        kept = sorted(parts, key=lambda part: -part[1])[: MOST_PARTS - 1]
        parts = [*(part for part in parts if part in kept), (rest, total - sum(n for _, n in kept))]
    return Box(label, total, parts)


def _recruiting(n: Recruitment) -> list[Stage]:
    started = n.live + sum(count for _, count in n.outside)
    reached = _box("Invited", [("Personal links made", n.personal), ("Answered an open link", n.open)])
    consented = n.live + n.screened_out + n.withdrawn
    if not reached.n and not consented:
        return [Stage(_box("Started", n.outside))]
    if reached.n < consented:
        # The links are counted a moment apart from the people, and the boxes must still add up.
        reached = Box(reached.label, consented)
    unused = Box("Did not take part", reached.n - consented) if reached.n > consented else None
    left = _box("Left", [("Screened out", n.screened_out), ("Withdrew, and were erased", n.withdrawn)])
    added = _box("Added", n.outside)
    if not left.n and not added.n:
        return [Stage(reached), Stage(Box("Consented and started", started), unused)]
    return [
        Stage(reached),
        Stage(Box("Consented", consented), unused),
        Stage(Box("Started", started), left if left.n else None, added if added.n else None),
    ]
