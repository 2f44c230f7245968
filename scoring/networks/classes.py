"""Which of a network's classes are lesions."""

from collections.abc import Sequence

from scoring.errors import InputError
from scoring.networks.outputs import OutputMap
from scoring.networks.settings import CLASSES, NetworkSettings
from scoring.networks.wording import listed
from scoring.rules.masks.label_checks import check_labels

MOST_NUMBERS = 256  # In a map of class numbers.


def lesion_classes(
    output: OutputMap, name: str, said: NetworkSettings, labels: Sequence[str]
) -> tuple[int, ...] | None:
    """The classes that count, or None if that must be asked. `labels` may be meant for the true masks too."""
    channels = output.channels
    has_one_class = channels == 1 and said.output not in ("", CLASSES)
    if has_one_class:
        numbers, holds = ["1"], f"{name} has one class."
    else:
        numbers = list(map(str, range(MOST_NUMBERS if channels == 1 else channels)))
        holds = f"The classes of {name} are numbered from 0 to {numbers[-1]}."
    if others := [one for one in said.classes if one not in numbers]:
        raise InputError(f"{holds} It has no class {listed(others)}.")
    given = [one for one in said.classes or labels if one in numbers]
    if labels and not said.classes:
        check_labels(labels, given, holds, has_classes=channels > 2)
    classes = tuple(sorted(set(map(int, given))))
    if channels == 1:
        return () if has_one_class else classes
    if len(classes) == channels:
        raise InputError(f"All {channels} classes of {name} were called lesions. Leave out the background.")
    return classes or ((1,) if channels == 2 else None)
