"""The values of a set of masks that mark nothing: its background, and void."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from scoring.rules.masks.mask import MAX_LABEL, Value
from scoring.rules.masks.stats import MaskStats

MOST_OF_EDGE = 0.85  # A close-up lesion can take more than half of its frame's edge.
WHOLE_EDGE = 0.98
FEWEST_TELLING = 4  # Fewer masks may all be close-ups.
CREAM = (224, 224, 192)  # Index 255 of Pascal VOC's palette.
# Each void, and the highest label that it is found among.
VOIDS = {255: MAX_LABEL, 65535: 255}
BACKGROUND_NAMES = {"background", "_background_", "__background__", "bg"}
VOID_NAMES = {"void", "ignore", "__ignore__"}


def find_void(
    masks: Sequence[MaskStats], indices: Mapping[Value, int], classes: Mapping[Value, str]
) -> set[Value]:
    """The values that mean "ignore this area". 255 is one only among small labels."""
    values = {value for mask in masks for value in mask.values}
    void: set[Value] = {value for value in values if isinstance(value, int) and value < 0}
    greys: Mapping[Value, int] = {value: value for value in values if isinstance(value, int)}
    for numbers in (greys, indices):
        for value, number in numbers.items():
            if number in VOIDS and _among_small_labels(masks, value, numbers, void):
                void.add(value)
    if CREAM in values and len(values) > 2:
        void.add(CREAM)
    return {value for value in void if value not in classes} | _named(classes, VOID_NAMES)


def _among_small_labels(
    masks: Sequence[MaskStats], top: Value, numbers: Mapping[Value, int], void: Collection[Value]
) -> bool:
    def labels_in(mask: MaskStats) -> set[Value]:
        marks = (
            value for value, extent in mask.values.items() if extent.painted and extent.edge < MOST_OF_EDGE
        )
        return {value for value in marks if value != top and value not in void and numbers.get(value) != 0}

    held = [labels_in(mask) for mask in masks]
    labels = {numbers.get(label, numbers[top]) for label in set().union(*held)}
    with_top = [at for at, mask in enumerate(masks) if top in mask.values]
    # Soft edges show that it was drawn as a lesion.
    if not labels or max(labels) > VOIDS[numbers[top]] or not all(masks[at].exact for at in with_top):
        return False
    if all(len(masks[at].values) == 1 for at in with_top):  # Whole frames are ignored.
        return True
    # Where they never meet, masks of 0 and 1 and masks of 0 and 255 are two tools' binary masks.
    return any(held[at] for at in with_top) or (
        bool(labels - {1, 255}) and sum(map(bool, held)) >= len(with_top)
    )


def find_background(
    masks: Sequence[MaskStats],
    void: Collection[Value],
    classes: Mapping[Value, str],
    lesions: Collection[Value],
) -> Value:
    """0, unless the set lacks it or another value clearly surrounds it. It is none of the named `lesions`."""
    edges: dict[Value, float] = defaultdict(float)
    areas: dict[Value, int] = defaultdict(int)
    for mask in masks:
        for value, extent in mask.values.items():
            if value not in lesions:
                edges[value] += extent.edge / len(masks)
                areas[value] += extent.area
    if named := _named(classes, BACKGROUND_NAMES) & set(edges):
        return max(named, key=edges.__getitem__)
    widest = max(edges, key=lambda value: (edges[value], areas[value]), default=0)
    largest = max(areas, key=areas.__getitem__, default=0)
    if is_within_black_border(largest, masks, void):
        return largest
    if widest in void:  # It may run around the whole picture.
        widest = largest
    if 0 in edges:
        surrounds = edges[widest] >= MOST_OF_EDGE and areas[widest] > areas[0]
        return widest if surrounds and widest not in void else 0
    if all(len(mask.values) == 1 for mask in masks) and _is_a_mark(widest, masks[0].indices):
        return 0  # Nothing shows a background, as when a model marks everything.
    return widest


def is_within_black_border(ground: Value, masks: Sequence[MaskStats], void: Collection[Value]) -> bool:
    """Whether 0 is only padding or the endoscope's border, around a background of this value with marks on it."""
    if ground == 0 or ground in void or len(masks) < FEWEST_TELLING:
        return False
    if not all(ground in mask.values and 0 in mask.values and mask.values[0].edge for mask in masks):
        return False
    extents = [pair for mask in masks for pair in mask.values.items()]
    covered = sum(mask.values[ground].area for mask in masks) / sum(extent.area for _, extent in extents)
    return covered > 0.5 and any(
        extent.painted and value not in (0, ground, *void) for value, extent in extents
    )


def edge_share(value: Value, masks: Sequence[MaskStats]) -> float:
    """The share of the frames' edges that a value holds."""
    return sum(mask.values[value].edge for mask in masks if value in mask.values) / len(masks)


def other_backgrounds(masks: Sequence[MaskStats], background: Value) -> set[Value]:
    """The backgrounds of masks from another tool, which lack the set's own."""
    marks = {value for mask in masks if background in mask.values for value in mask.values}
    return {
        value
        for mask in masks
        for value, extent in mask.values.items()
        if value not in marks and len(mask.values) > 1 and extent.edge >= MOST_OF_EDGE
    }


def surrounding(mask: MaskStats) -> Value | None:
    """Of a mask's two values, the one that covers most of it and its whole edge, as no lesion does."""
    value = max(mask.values, key=lambda value: mask.values[value].area)
    return value if len(mask.values) == 2 and mask.values[value].edge >= WHOLE_EDGE else None


def _is_a_mark(value: Value, indices: Mapping[Value, int]) -> bool:
    return value == 1 or indices.get(value) == 1 or (isinstance(value, int) and value >= 128)


def _named(classes: Mapping[Value, str], names: Collection[str]) -> set[Value]:
    return {value for value, name in classes.items() if name.casefold() in names}
