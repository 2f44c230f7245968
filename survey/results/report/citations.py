"""References to tables and figures in sentences and notes, written before anything has a number."""

import re
from collections.abc import Callable, Sequence

# Unicode keeps these noncharacters for a program's own use.
_OPEN, _BETWEEN, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_CITATION = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


def cite(*keys: str) -> str:
    """Becomes " (Table 2; Figure 1)", or nothing if no such block is shown. A key needs no condition."""
    return f"{_OPEN}{_BETWEEN.join(keys)}{_CLOSE}"


def cited(text: str) -> list[str]:
    return [key for keys in _CITATION.findall(text) for key in keys.split(_BETWEEN)]


def parts(text: str) -> list[str | list[str]]:
    """The text as its plain stretches and, between them, the keys of each citation."""
    return [part.split(_BETWEEN) if at % 2 else part for at, part in enumerate(_CITATION.split(text))]


def resolved(text: str, name: Callable[[Sequence[str]], str]) -> str:
    """
    >>> resolved(f"Few{cite('a', 'b')} and many{cite()}.", " and ".join)
    'Few (a and b) and many.'
    """
    return _CITATION.sub(
        lambda found: f" ({named})" if (named := name(found[1].split(_BETWEEN))) else "", text
    )
