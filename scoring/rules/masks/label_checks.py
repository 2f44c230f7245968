"""Checking that each label a user named occurs: in one input or, where two share the labels, in either."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from scoring.errors import InputError


class _Input(NamedTuple):
    found: Collection[str]
    holds: str
    has_classes: bool


_shared: ContextVar[list[_Input] | None] = ContextVar("shared", default=None)


def are_shared() -> bool:
    """Whether a label may be meant for another input than the one that is being read."""
    return _shared.get() is not None


def has_chosen_a_class(label: str) -> bool:
    """Whether an earlier input that shares the labels has this one among several classes."""
    return any(one.has_classes and label in one.found for one in _shared.get() or ())


def check_labels(labels: Sequence[str], found: Collection[str], holds: str, has_classes: bool) -> None:
    """Refuse the `labels` that are not among those `found` in an input. `holds` is a sentence that lists its own.

    Within `sharing_labels`, an input needs only one of them, and none unless it has classes to choose from.
    """
    shared, own = _shared.get(), _Input(found, holds, has_classes)
    if shared is None or (has_classes and not found):
        _refuse_others(labels, [own])
    else:
        shared.append(own)


@contextmanager
def sharing_labels(labels: Sequence[str]) -> Iterator[None]:
    """Let the truth and the predictions that are read in the block share one list of labels."""
    if are_shared():
        yield
        return
    inputs: list[_Input] = []
    token = _shared.set(inputs)
    try:
        yield
    finally:
        _shared.reset(token)
    _refuse_others(labels, inputs)


def _refuse_others(labels: Sequence[str], inputs: Sequence[_Input]) -> None:
    if others := [f'"{label}"' for label in labels if not any(label in one.found for one in inputs)]:
        occur = "does not occur" if len(others) == 1 else "do not occur"
        listed = " ".join(dict.fromkeys(one.holds for one in inputs))
        raise InputError(f"--labels names {', '.join(others)}, which {occur}. {listed}".strip())
