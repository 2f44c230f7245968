"""Checking that each label a user named occurs: in one input or, where two share the labels, in either."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from scoring.errors import InputError

_shared: ContextVar[list[tuple[Collection[str], str]] | None] = ContextVar("shared", default=None)


def check_labels(labels: Sequence[str], found: Collection[str], holds: str, has_classes: bool) -> None:
    """Refuse the `labels` that are not among those `found` in an input. `holds` is a sentence that lists its own.

    Within `sharing_labels`, an input needs only one of them, and none unless it has classes to choose from.
    """
    shared = _shared.get()
    if shared is None or (has_classes and not found):
        _refuse_others(labels, [(found, holds)])
    else:
        shared.append((found, holds))


@contextmanager
def sharing_labels(labels: Sequence[str]) -> Iterator[None]:
    """Let the truth and the predictions that are read in the block share one list of labels."""
    if _shared.get() is not None:
        yield
        return
    inputs: list[tuple[Collection[str], str]] = []
    token = _shared.set(inputs)
    try:
        yield
    finally:
        _shared.reset(token)
    _refuse_others(labels, inputs)


def _refuse_others(labels: Sequence[str], inputs: Sequence[tuple[Collection[str], str]]) -> None:
    if others := [f'"{label}"' for label in labels if not any(label in found for found, _ in inputs)]:
        occur = "does not occur" if len(others) == 1 else "do not occur"
        listed = " ".join(dict.fromkeys(holds for _, holds in inputs))
        raise InputError(f"--labels names {', '.join(others)}, which {occur}. {listed}".strip())
