"""Which classes of objects count: all but background, unless the user chooses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from scoring.ambiguity import PREVIEWS, Ambiguous, Choice, Preview
from scoring.files.names import fold
from scoring.files.options import ReadOptions
from scoring.files.shapes.shape import ByFrame, Category, Shape, all_shapes
from scoring.rules.masks.backgrounds import BACKGROUND_NAMES, VOID_NAMES
from scoring.rules.masks.label_checks import check_labels

LISTED, MOST_PREVIEWED, MOST_CHOICES = 8, 12, 100

Previewer = Callable[[str, Sequence[Shape]], Preview | None]


def previews_of(by_frame: ByFrame, preview: Previewer) -> list[Preview]:
    """Pictures of the first frames that have objects."""
    frames = islice((frame for frame, shapes in by_frame.items() if shapes), PREVIEWS)
    return [shown for frame in frames if (shown := preview(frame, by_frame[frame]))]


def choose_classes(
    by_frame: ByFrame, declared: Iterable[Category], options: ReadOptions, preview: Previewer, truth: bool
) -> tuple[dict[str, list[Shape]], list[str]]:
    """The objects of the classes that count, and notes that say which those are."""
    counts = Counter(shape.category for shape in all_shapes(by_frame))
    classes: dict[str, list[Category]] = defaultdict(list)
    for category in counts:
        classes[category.label].append(category)

    def size(label: str) -> int:
        return sum(counts[category] for category in classes[label])

    def describe(labels: Iterable[str]) -> str:
        own = [label for label in classes if label in labels]
        listed = [f"{size(at)} of class {classes[at][0]}" for at in own[:LISTED]]
        return ", ".join(listed) + (f" and {len(own) - LISTED} more classes" if len(own) > LISTED else "")

    role, notes = "lesions" if truth else "detections", []
    kept = classes.keys() - BACKGROUND_NAMES - VOID_NAMES
    if options.labels:
        # A model may have found nothing of a class that it knows. A truth without it is a slip.
        known = [*counts, *([] if truth else declared)]
        named = {label: own for label in options.labels if (own := _named(fold(label), known))}
        holds = f"The {role} are {describe(classes)}." if classes else ""
        check_labels(options.labels, named, holds, has_classes=len(kept) > 1)
        kept = set().union(*named.values()) or kept
    elif len(kept) > 1:
        message = f"The {role} are of {len(kept)} classes, and all count: {describe(kept)}."
        if options.ask and len(kept) <= MOST_CHOICES:
            choices = [
                Choice(
                    f"Class {classes[label][0]}",
                    f"Objects: {size(label)}.",
                    {"labels": [label]},
                    previews_of(_only(by_frame, {label}), preview) if at < MOST_PREVIEWED else [],
                )
                for at, label in enumerate(label for label in classes if label in kept)
            ]
            raise Ambiguous(message, "Which of these classes are lesions?", choices, multiple=True)
        notes.append(f"{message} To count only some, give --labels or remove the others.")
    if left_out := classes.keys() - kept:
        counted = f" Counted as {role}: {describe(kept)}." if classes.keys() & kept else ""
        notes.append(f"Left out for their class: {describe(left_out)}.{counted}")
    return _only(by_frame, kept), notes


def _named(label: str, categories: Sequence[Category]) -> set[str]:
    """The classes that a label means. A name comes first, since Roboflow's may be another class's number."""
    if any(category.label == label for category in categories):
        return {label}
    return {category.label for category in categories if category.id == label}


def _only(by_frame: ByFrame, labels: set[str]) -> dict[str, list[Shape]]:
    kept = {
        category
        for category in {shape.category for shape in all_shapes(by_frame)}
        if category.label in labels
    }
    return {
        frame: [shape for shape in shapes if shape.category in kept] for frame, shapes in by_frame.items()
    }
