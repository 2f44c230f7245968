"""What the admin asks about a set of masks, with each answer drawn over the frames."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from scoring.ambiguity import PREVIEWS, Ambiguous, Choice, Preview
from scoring.errors import InputError
from scoring.files.options import ReadOptions
from scoring.rules.frames import Size
from scoring.rules.masks import notes as mask_notes
from scoring.rules.masks.hollow import filled
from scoring.rules.masks.label_names import code
from scoring.rules.masks.markings import joined
from scoring.rules.masks.mask import Mask, Value, brightness
from scoring.rules.masks.values import MaskValues
from scoring.rules.regions import find_regions

# In `ReadOptions.corrections`. `as_given` would also accept the coordinates unseen.
NOT_STRETCHED = "maps are not stretched"


@dataclass(frozen=True)
class MaskQuestions:
    """`frames` has each mask's frame as (name, size), and `open` gives the mask, both by its index in `values`."""

    values: MaskValues
    frames: Sequence[tuple[str, Size]]
    open: Callable[[int], Mask]
    options: ReadOptions

    def check_labels(self, where: str) -> None:
        """Ask which values are lesions, if there is a choice and someone to make it."""
        values = self.values
        void = [value for value in values.holders if value in values.void]
        labelled = {at for mark in values.marks for at in values.holders[mark]}
        # Were void the lesions, most of them would be lost.
        mostly_void = any(len(set(values.holders[value]) - labelled) > len(labelled) > 0 for value in void)
        choice = values.has_classes or mostly_void or (values.may_be_classes and not values.own_threshold)
        # Two tools' binary masks look the same as labels whose void lies only on lesion-free frames.
        choice = choice or (values.mixes_binary and not values.predicted)
        if self.options.ask and choice and not values.chosen and len(values.marks) <= mask_notes.MOST_LISTED:
            question = f"{where.capitalize()} hold several values. Which of them are lesions?"
            choices = [self._label_choice(value) for value in [*values.marks, *void]]
            raise Ambiguous(f"{question} Name them with --labels.", question, choices, multiple=True)
        mask_notes.check_values(values, where)

    def _label_choice(self, value: Value) -> Choice:
        values = self.values
        detail, ticked = f"In {mask_notes.held_by(values, value)}.", True
        if value in values.void:
            detail, ticked = f"{detail} It usually marks an area to ignore.", False
        elif values.scale.soft and 2 * brightness(value) < max(values.full.values()):
            detail, ticked = (
                f"{detail} If the values are the model's confidence, this one is under half.",
                False,
            )
        largest = sorted(values.holders[value], key=lambda at: -values.masks[at].values[value].area)
        previews = self._previews(largest, lambda at: values.marking(at, only=value).numbers(self.open(at)))
        name = values.names.shown(value)
        label = f"Value {name}" if name[0] in "-0123456789" else name[0].upper() + name[1:]
        return Choice(label, detail, {"labels": [code(value)]}, previews, ticked)

    def check_hollow(self, hollow: Sequence[int]) -> None:
        """Stop at outlines that were never filled, which are given by the indices of their masks."""
        if not hollow or self.options.fill is not None or (self.options.as_given and not self.options.ask):
            return
        fault = mask_notes.hollow_fault([self.values.masks[at].name for at in hollow])
        choices = [
            Choice(
                "Fill them",
                "All that an outline encloses is the lesion.",
                {"fill": True},
                self._previews(hollow, self._filled),
            ),
            Choice(
                "Leave them hollow",
                "The lesions really are rings.",
                {"fill": False},
                self._previews(hollow, self._marked),
            ),
        ]
        raise Ambiguous(f"{fault} {mask_notes.FIX_HOLLOW}", f"{fault} Should they be filled?", choices)

    def check_touching(self, touching: Sequence[int]) -> None:
        """Ask whether regions of different values stay apart in the masks with these indices."""
        if not (touching and self.options.ask and self.options.instances is None):
            return
        fault = mask_notes.touching_fault([self.values.masks[at].name for at in touching])
        choices = [
            Choice(
                label, detail, {"instances": apart}, self._previews(touching, partial(self._regions, apart))
            )
            for label, detail, apart in (
                ("Separate lesions", "Each value is a lesion of its own.", True),
                ("One lesion", "The values are parts of the same lesion.", False),
            )
        ]
        question = f"{fault}. Are they separate lesions?"
        raise Ambiguous(f"{question} If so, give --instances.", question, choices)

    def check_stretched(self, lesion_free: Sequence[int]) -> None:
        """Stop at soft maps that all reach full scale, even those with these indices."""
        if NOT_STRETCHED in self.options.corrections or (self.options.as_given and not self.options.ask):
            return
        fault = mask_notes.stretched_fault(len(lesion_free))
        previews = [
            Preview(*self.frames[at], heat=(mask := self.open(at)).values / self.values.full[mask.depth])
            for at in lesion_free[: PREVIEWS * self.options.ask]
        ]
        detail = "These frames have no lesion. The model's maps are in blue."
        choice = Choice("Score them as they are", detail, {"corrections": [NOT_STRETCHED]}, previews)
        question = f"{fault} If they were stretched, discard this upload. {mask_notes.UNSTRETCH}"
        raise Ambiguous(f"{fault} {mask_notes.FIX_STRETCHED}", question, [choice])

    def _previews(self, masks: Sequence[int], draw: Callable[[int], NDArray]) -> list[Preview]:
        shown = masks[:PREVIEWS] if self.options.ask else []
        return [Preview(*self.frames[at], regions=draw(at).astype(np.uint16)) for at in shown]

    def _numbers(self, at: int) -> NDArray:
        return self.values.marking(at).numbers(self.open(at))

    def _marked(self, at: int) -> NDArray:
        return joined(self._numbers(at))

    def _filled(self, at: int) -> NDArray:
        marked = self._marked(at)
        try:
            return filled(marked, "")
        except InputError:  # It is told, with its place, once filling is chosen.
            return marked

    def _regions(self, apart: bool, at: int) -> NDArray:
        return find_regions(self._numbers(at) if apart else self._marked(at)).labels.to_array()
