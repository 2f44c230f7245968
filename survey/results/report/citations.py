"""References to tables and figures in sentences and notes, written before anything has a number."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from survey.results.report.blocks import Block, TextBlock

# Unicode keeps these noncharacters for a program's own use.
_OPEN, _BETWEEN, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_CITATION = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


class Citation(NamedTuple):
    keys: Sequence[str]
    condition: str = ""

    def means(self, block: Block) -> bool:
        return (
            not isinstance(block, TextBlock)
            and (block.family in self.keys or block.key in self.keys)
            and (not self.condition or block.condition in ("", self.condition))
        )


def cite(*keys: str, condition: str = "") -> str:
    """Becomes " (Table 2; Figure 1)", or nothing if no such block is shown. Without a condition, it means each."""
    return f"{_OPEN}{_BETWEEN.join([condition, *keys])}{_CLOSE}"


def parts(text: str, condition: str = "") -> list[str | Citation]:
    """The text's plain stretches and citations. `condition` is that of the block whose text it is."""

    def citation(written: str) -> Citation:
        own, *keys = written.split(_BETWEEN)
        return Citation(keys, own or condition)

    return [citation(part) if at % 2 else part for at, part in enumerate(_CITATION.split(text))]


def resolved(text: str, name: Callable[[Citation], str], condition: str = "") -> str:
    """
    >>> resolved(f"Few{cite('a', 'b')} and many{cite()}.", lambda one: " and ".join(one.keys))
    'Few (a and b) and many.'
    """
    return "".join(
        part if isinstance(part, str) else (named := name(part)) and f" ({named})"
        for part in parts(text, condition)
    )
