"""What the values in a set of masks mean. Truth and predictions, as files or arrays, all follow this rule."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from scoring.rules.masks.backgrounds import (
    FEWEST_TELLING,
    edge_share,
    find_background,
    find_void,
    is_within_black_border,
    other_backgrounds,
    surrounding,
)
from scoring.rules.masks.label_checks import are_shared, has_chosen_a_class
from scoring.rules.masks.label_names import LabelNames, hue_name
from scoring.rules.masks.markings import Marking
from scoring.rules.masks.mask import FEW_LEVELS, MAX_LABEL, NOISE, Value, as_colour, brightness, contrast
from scoring.rules.masks.scales import HARD, full_scale, peaks_of, soft_scale
from scoring.rules.masks.shared_values import agreed_indices, with_shared_values
from scoring.rules.masks.soft_edges import cut_level
from scoring.rules.masks.stats import MaskStats

BINARY = {1, 255, 65535}  # What tools write for "lesion" where there are no classes.


class MaskValues:
    """The background, void and lesion values of a set of masks, or else the scale of a model's soft maps.

    `labels` are the lesions as the user typed them, and `classes` the names that came with the masks.
    `holders` has the indices of the masks that hold each value other than a background.
    """

    def __init__(
        self,
        masks: Sequence[MaskStats],
        labels: Sequence[str] = (),
        classes: Mapping[Value, str] | None = None,
        predicted: bool = False,
        own_threshold: bool = False,
    ) -> None:
        self.masks, self.predicted, self.labels = with_shared_values(masks), predicted, labels
        self.own_threshold = own_threshold
        self.full = {depth: full_scale(depth, peak) for depth, peak in peaks_of(masks).items()}
        indices = agreed_indices(masks)
        self.names = LabelNames(
            {value for mask in self.masks for value in mask.values}, indices, classes or {}
        )
        named = {label: value for label in labels if (value := self._named_by(label)) is not None}
        self.found_labels, self.chosen = list(named), set(named.values())
        void = find_void(self.masks, indices, self.names.classes)
        self.background = find_background(self.masks, void, self.names.classes, self.chosen)
        if is_within_black_border(self.background, self.masks, void):
            void.add(0)
        self.void = void - self.chosen - {self.background}
        self.other_backgrounds = other_backgrounds(self.masks, self.background) - self.chosen - self.void
        self.backgrounds = [self._background_of(mask) for mask in self.masks]
        self.holders: dict[Value, list[int]] = defaultdict(list)
        painted = set()
        for at, mask in enumerate(self.masks):
            for value in self._marks(at):
                if value != self.background:
                    self.holders[value].append(at)
                    painted |= {value} if mask.values[value].painted or predicted else set()
        self.marks = sorted(painted - self.void, key=lambda value: (indices.get(value, 0), as_colour(value)))
        self.scale = soft_scale(self.masks) if predicted and self._are_soft() else HARD

    @property
    def mixes_binary(self) -> bool:
        """Whether the marks are only the ways in which different tools write "lesion"."""
        alone = len({at for mark in self.marks for at in self.holders[mark]})
        held = sum(len(self.holders[mark]) for mark in self.marks)
        return len(self.marks) > 1 and set(self.marks) <= BINARY and alone == held

    @property
    def has_classes(self) -> bool:
        return len(self.marks) > 1 and not (self.scale.soft or self.mixes_binary)

    @property
    def may_be_classes(self) -> bool:
        """Whether soft maps hold so few values that those could be classes."""
        flat = not any(mask.smooth for mask in self.masks)
        return self.scale.soft and flat and 1 < len(self.marks) <= FEW_LEVELS and not self.mixes_binary

    def is_lesion(self, value: Value) -> bool:
        if self.chosen:
            return value in self.chosen
        if self.predicted and self.labels and self.marks == [value]:
            # The labels are the truth's, and the model found only a class that they leave out.
            later_class = isinstance(value, int) and brightness(self.background) + 1 < value <= MAX_LABEL
            return not (later_class and all(map(str.isdigit, self.labels)))
        return value not in self.void

    def marking(self, at: int, only: Value | None = None) -> Marking:
        """How to read the mask with this index: its lesions, or `only` one value."""
        mask, background, marks = self.masks[at], self.backgrounds[at], self._marks(at)
        if not mask.exact and (self.chosen or only is not None) and len(self.marks) > 1:
            # For lesions too small to be flat, unless JPEG's ripples on the background could pass for them.
            others = (mark for mark in self.marks if contrast(mark, background) >= NOISE)
            marks = list(dict.fromkeys([*marks, *others]))
        kept = tuple(mark for mark in marks if (self.is_lesion(mark) if only is None else mark == only))
        if mask.exact:
            return Marking(kept)
        half = mask.half
        plain = (
            len(kept) == len(marks) == 1 and background == 0 and cut_level(brightness(marks[0]), half) == half
        )
        if marks and not plain:
            return Marking(kept, half, background, tuple(marks))
        # With no mark of its own, a mask is cut at half unless its background lies near there.
        return Marking((), half, background) if mask.graded or background in (0, 255) else Marking()

    def marking_unless_soft(self, at: int) -> Marking | None:
        return None if self.scale.soft else self.marking(at)

    def _named_by(self, label: str) -> Value | None:
        """The value that a label names. One input's class, such as YOLO's 0, may be the other's background."""
        value = self.names.find(label)
        if value is None or not are_shared() or edge_share(value, self.masks) <= 0.5:
            return value
        # A poor model may really mark nearly everything, and so may a few close-ups.
        is_anothers = has_chosen_a_class(label) if self.predicted else len(self.masks) >= FEWEST_TELLING
        return None if is_anothers or value == 0 else value

    def _marks(self, at: int) -> list[Value]:
        mask = self.masks[at]
        if mask.graded or (mask.exact and mask.smooth and not self.predicted):
            return []
        return [value for value in mask.values if value != self.backgrounds[at]]

    def _background_of(self, mask: MaskStats) -> Value:
        if len(mask.values) == 1 and 0 in mask.values and not (mask.graded or 0 in self.chosen):
            return 0
        if own := self.other_backgrounds.intersection(mask.values):
            return max(own, key=lambda value: mask.values[value].area)
        # A poor model may really mark all but a hole.
        around = None if self.predicted or self.chosen else surrounding(mask)
        return self.background if around is None or around in self.void else around

    def _are_soft(self) -> bool:
        """Whether a model's values are its confidence, and not labels."""
        masks, background, marks = self.masks, self.background, list(self.holders)
        if any(mask.fractions for mask in masks):
            return True
        grey = all(isinstance(value, int) for value in (background, *marks))
        white = brightness(background) >= (256 - NOISE if any(mask.graded for mask in masks) else 128)
        if white or not (grey or (background == 0 and len(set(map(hue_name, marks))) == 1)):
            return False
        peak = max(mask.peak for mask in masks)
        if any(mask.smooth for mask in masks):
            return peak > MAX_LABEL or all(mask.smooth for mask in masks if mask.peak)
        if self.chosen or not grey:
            return False
        levels = [
            (self.full[masks[at].depth], brightness(mark)) for mark in self.marks for at in self.holders[mark]
        ]
        if all(level == full for full, level in levels):
            return False
        if all(level < full / 2 for full, level in levels):
            return peak > MAX_LABEL and len(self.marks) > FEW_LEVELS
        return self.own_threshold or not _evenly_spaced(sorted({level for _, level in levels}))


def _evenly_spaced(levels: list[int]) -> bool:
    """Whether the levels are classes that were spread up to 255 to be seen, as 85, 170 and 255 are."""
    count = len(levels)
    return count <= FEW_LEVELS and all(abs(level - 255 * n / count) <= 3 for n, level in enumerate(levels, 1))
