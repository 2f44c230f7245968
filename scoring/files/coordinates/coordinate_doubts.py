"""Putting what looks wrong with coordinates into words and pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.ambiguity import PREVIEWS, Preview
from scoring.files.coordinates.convention_words import describe, one_picture
from scoring.files.coordinates.doubts import Doubt, Remedy
from scoring.rules.coordinates.conventions import AS_GIVEN, STATED, Convention
from scoring.rules.coordinates.evidence import evenly
from scoring.rules.coordinates.given import POINT, Coordinates, Flags, Indices
from scoring.rules.coordinates.misreadings import Misreading
from scoring.rules.coordinates.patterns import of_another_shape

KEPT = "They were taken as given."
ESTIMATED = "The size is worked out from the lesions: if you know another, correct the file instead."
MAY_BE_CROPPED = "A crop or a shift can look the same, and must be undone in the file."
SHOWN_A_FRAME = 60


@dataclass(frozen=True)
class Subject:
    """What the rows are, such as "clicks", and the names of their frames and readers, by index.

    `resize` and `unclick` say how to mend a wrong size and a sentinel, where the file's kind has its own way.
    """

    noun: str
    frames: Sequence[str]
    readers: Sequence[str] = ()
    of_masks: bool = False
    resize: str = ""
    unclick: str = "Remove them: a frame without a detection needs no entry."


def listed(names: Sequence[str]) -> str:
    """A sentence that names a few readers."""
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return f"{'That reader is' if len(names) == 1 else 'Those readers are'} {', '.join(names[:5])}{more}."


def of_readers(count: int) -> str:
    return f" of {count} reader{'s' * (count != 1)}"


def misreading_doubt(found: Misreading, whole: Coordinates, subject: Subject) -> Doubt:
    given, convention, noun = whole.take(found.rows), found.convention, subject.noun
    words = describe(convention, given, subject.of_masks, subject.resize)
    before, after = AS_GIVEN.place(given).fits, convention.place(given).fits
    whose, who = "", ""
    if len(given) < len(whole):
        readers = [subject.readers[reader] for reader in np.unique(given.reader).tolist()]
        whose, who = listed(readers), of_readers(len(readers))
        who += f" on a {found.device}" if found.device else ""
    finding = [f"The {'masks' if subject.of_masks else noun}{who} seem to be given {words.name}."]
    reshaped = of_another_shape(given.stated, given.sizes)
    if subject.of_masks and convention.padding and reshaped.any():
        own, frame = ("{:g}×{:g}".format(*sizes[reshaped][0]) for sizes in (given.stated, given.sizes))
        finding.append(f"Their shape differs from their frames': {own} for {frame}.")
    if not before.all():
        finding.append(f"As given, {(~before).sum():,} of the {len(given):,} do not fit their frame.")
    elif convention.picture != STATED and after.all() and (size := one_picture(convention, given)):
        finding.append(f"All {len(given):,} {noun} fit in {size}.")
    details = ["", ""]
    if judged := int(found.judged.sum()):
        hits = int(found.hits_as_given.sum()), int(found.hits.sum())
        details = [f"{count:,} of {judged:,} on a lesion." for count in hits]
        finding.append(
            f"Where a lesion is in view, {hits[0]:,} of {judged:,} {noun} lie on one as given, "
            f"and {hits[1]:,} of {judged:,} when read that way."
        )
    if convention.estimated and convention.value[0] != convention.value[1]:
        finding.append(MAY_BE_CROPPED)
    lost = "" if after.all() else f" Left out for falling off their frame: {(~after).sum():,}."
    is_fitted = convention.estimated or (convention.picture != STATED and max(convention.value) > 100)
    frames = _telling_frames(given, found.hits.astype(int) - found.hits_as_given)
    remedy = Remedy(
        f"Read them {words.name}",
        f"{details[1]}{lost} {ESTIMATED if is_fitted else ''}".strip(),
        f"They were read that way, as the researcher chose.{lost}",
        _previews(given, convention, frames, subject),
    )
    keep = Remedy("Keep them as given", details[0], KEPT, _previews(given, AS_GIVEN, frames, subject))
    return Doubt(" ".join(finding), words.fix, [remedy], keep if before.all() else None, whose)


def joined(doubts: list[Doubt]) -> Doubt:
    """One doubt about the misreadings of many readers, with the first as its example."""
    first = doubts[0]
    if len(doubts) == 1:
        return first
    finding = f"{len(doubts)} readers or sets of readers each fit a convention of their own. For one: {first.finding}"
    each = [doubt.remedies[0] for doubt in doubts]
    remedy = Remedy(
        "Read each reader by the convention that fits them",
        "Sizes are worked out from the lesions, which flatters these readers a little. "
        "Clicks that then fall off their frame are left out.",
        "Each was read by the one that fits, as the researcher chose.",
        _one_of_each(each),
    )
    kept = [doubt.keep for doubt in doubts if doubt.keep]
    keep = kept[0]._replace(detail="", previews=_one_of_each(kept)) if len(kept) == len(doubts) else None
    return Doubt(
        finding, "Give every reader's clicks in the frame's own pixels.", [remedy], keep, first.whose
    )


def _one_of_each(remedies: list[Remedy]) -> tuple[Preview, ...]:
    return tuple(remedy.previews[0] for remedy in remedies[:PREVIEWS])


def sentinel_doubt(rows: Flags, given: Coordinates, subject: Subject) -> Doubt:
    values = " or ".join(f"({value + 0:g}, {value + 0:g})" for value in np.unique(given.numbers[rows, 0]))
    nothing = "no click" if subject.readers else "no detection"
    frames = _telling_frames(given, rows.astype(int))
    count = f"{rows.sum():,} of the {len(given):,} {subject.noun}"
    remedy = Remedy(
        f"They mean {nothing}",
        "They are left out, and the rest still counts.",
        "They were left out, as the researcher chose.",
        _previews(given.take(~rows), AS_GIVEN, frames, subject, given),
    )
    keep = Remedy(
        f"They are real {subject.noun}",
        "Each one that is not on a lesion counts as a false positive.",
        KEPT,
        _previews(given, AS_GIVEN, frames, subject),
    )
    placed = AS_GIVEN.place(given.take(rows))
    possible = placed.fits.all() and (given.form == POINT or placed.extents.any(1).all())
    finding = f'{count} are at exactly {values}, which seems to stand for "{nothing}".'
    return Doubt(finding, subject.unclick, [remedy], keep if possible else None)


def _telling_frames(given: Coordinates, gain: Indices) -> list[int]:
    """The frames on which the choice matters most."""
    frames, at = np.unique(given.frame, return_inverse=True)
    weight = np.bincount(at, gain + 1e-6 * given.scored)
    return frames[np.argsort(-weight, kind="stable")[:PREVIEWS]].tolist()


def _previews(
    given: Coordinates,
    convention: Convention,
    frames: list[int],
    subject: Subject,
    whole: Coordinates | None = None,
) -> tuple[Preview, ...]:
    """`whole` has a row on each of the frames, if `given` may not."""
    previews, whole = [], whole or given
    for frame in frames:
        rows = evenly(np.flatnonzero((given.frame == frame) & given.scored), SHOWN_A_FRAME)
        placed = convention.place(given.take(rows))
        width, height = whole.sizes[(whole.frame == frame).argmax()].astype(int).tolist()
        boxes = None if given.form == POINT else placed.boxes
        previews.append(Preview(subject.frames[frame], (width, height), placed.xy, boxes))
    return tuple(previews)
