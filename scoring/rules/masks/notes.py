"""What users are told of how their masks' values were read."""

import shlex
from collections.abc import Iterable, Sequence

from scoring.rules.masks.label_checks import check_labels
from scoring.rules.masks.mask import Value, brightness
from scoring.rules.masks.scales import refuse_faint_jpegs
from scoring.rules.masks.values import BINARY, MaskValues

MOST_LISTED = 12
FIX_HOLLOW = "Give --fill to fill them, or --as-given if the lesions really are rings."
UNSTRETCH = "Save the probabilities as the model gives them, with no min-max normalisation."
FIX_STRETCHED = f"{UNSTRETCH} If they are that already, give --as-given."


def check_values(values: MaskValues, where: str) -> None:
    """Refuse a set that cannot be read as it is, or lacks the labels that were named."""
    if values.predicted or len(values.masks) > 1:
        refuse_faint_jpegs(values.masks)
    if not values.labels:
        return
    if values.scale.soft and not values.may_be_classes:
        check_labels(values.labels, (), f"{where.capitalize()} are soft maps, which hold no labels.", False)
        return
    held = [*values.marks, *values.void.intersection(values.holders)]
    holds = (
        f"In {where}, the values are: {listed(values, held)}." if held else f"Nothing is marked in {where}."
    )
    check_labels(values.labels, values.found_labels, holds, values.has_classes)


def value_notes(values: MaskValues, touching: Sequence[str], where: str, hints: bool) -> list[str]:
    """How the values were read, unless that goes without saying. With `hints`, each note names its option.

    `touching` names the masks in which regions of different values were joined.
    """
    notes = [(f"In {where}, {note}", hint) for note, hint in _notes(values)]
    if touching:
        hint = " If they are separate lesions, give --instances."
        notes.append((f"{touching_fault(touching)}, and were joined into one.", hint))
    return [note + hint * hints for note, hint in notes]


def _notes(values: MaskValues) -> Iterable[tuple[str, str]]:
    marks, names, background = values.marks, values.names, values.background
    if values.scale.soft:
        if values.may_be_classes:
            note = f"only a few values occur: {listed(values, marks)}. They were cut as soft maps."
            yield note, f" If they are classes, name the lesions, as in {_option(values, marks)}."
        return
    dark = all(0 <= brightness(background) < min(brightness(mark), 64) for mark in marks or [255])
    if not dark or 0 in values.void:
        hint = f" If it marks the lesions, give {_option(values, [background])}."
        yield f"{names.shown(background)} is the background, and no lesion.", hint
    if others := sorted(map(names.shown, values.other_backgrounds)):
        yield f"some have another background: {', '.join(others)}.", ""
    if void := [value for value in values.holders if value in values.void]:
        first = values.masks[values.holders[void[0]][0]].name
        held = f" It is in {held_by(values, void[0])}, such as {first}." if len(values.masks) > 1 else ""
        hint = f" If it marks lesions too, give {_option(values, [*marks, *void])}."
        yield f"{' or '.join(map(names.shown, void))} is void: an area to ignore, and no lesion.{held}", hint
    lesions = [mark for mark in marks if values.is_lesion(mark)]
    if left := [mark for mark in marks if mark not in lesions]:
        yield (
            f"left out as no lesion: {listed(values, left)}. Lesions: {listed(values, lesions) or 'none'}.",
            "",
        )
    elif (
        values.predicted
        and values.labels
        and not values.chosen
        and len(marks) == 1
        and marks[0] not in BINARY
    ):
        yield f"only {listed(values, marks)} is marked. It is none of the labels, but counts as lesion.", ""
    elif values.mixes_binary and not values.chosen:
        hint = f" If {names.typed(marks[-1])} is void, give {_option(values, marks[:1])}."
        yield (
            f"some mark lesions with one value and some with another. All count: {listed(values, marks)}.",
            hint,
        )
    elif values.has_classes:
        hint = (
            ""
            if values.chosen
            else f" If only some are lesions, name them, as in {_option(values, marks[:1])}."
        )
        yield f"{len(marks)} labels are marked, and all count as lesions: {listed(values, marks)}.", hint


def own_background_notes(values: MaskValues, at: int) -> list[str]:
    """A note on the mask with this index, if it was read the other way round from its set."""
    if (own := values.backgrounds[at]) in (0, values.background, *values.other_backgrounds):
        return []
    return [
        f"{values.masks[at].name} is inverted: unlike the others, it has the background {values.names.shown(own)}."
    ]


def touching_fault(touching: Sequence[str]) -> str:
    which = touching[0] if len(touching) == 1 else f"{len(touching)} masks, such as {touching[0]}"
    return f"Regions of different values touch in {which}"


def hollow_fault(hollow: Sequence[str]) -> str:
    which = f"{hollow[0]} holds" if len(hollow) == 1 else f"{len(hollow)} masks, such as {hollow[0]}, hold"
    return f"{which} hollow outlines, so a point inside a lesion would count as a miss."


def stretched_fault(lesion_free: int) -> str:
    """The count is 0 where the lesion-free frames must stay unknown."""
    frames = "the lesion-free frame" if lesion_free == 1 else f"the {lesion_free} lesion-free frames"
    even = f", even on {frames}" if lesion_free else ""
    return (
        f"Every map reaches full scale{even}, as if each was stretched to 0..255 by itself. "
        "A stretched map always marks something, so no TN is possible."
    )


def held_by(values: MaskValues, value: Value) -> str:
    count = len(values.holders[value])
    return "1 mask" if count == 1 else f"{count} masks"


def listed(values: MaskValues, some: Sequence[Value]) -> str:
    """The values by name and, in a set, with the number of masks that hold each."""
    texts = [
        values.names.shown(value) + (f" in {held_by(values, value)}" if len(values.masks) > 1 else "")
        for value in some[:MOST_LISTED]
    ]
    return ", ".join(texts) + (f" and {len(some) - MOST_LISTED} more" if len(some) > MOST_LISTED else "")


def _option(values: MaskValues, some: Sequence[Value]) -> str:
    text = ",".join(map(values.names.typed, some))
    return f"--labels{'=' if text.startswith('-') else ' '}{shlex.quote(text)}"
