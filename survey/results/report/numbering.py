"""The order of the report's tables and figures, and their numbers, which the HTML and Word files share."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from survey.results.report.blocks import Block, FigureBlock, TableBlock, TextBlock
from survey.results.report.citations import cited, resolved

Numbered = TableBlock | FigureBlock


class Label(NamedTuple):
    kind: str
    supplementary: bool
    number: int

    @property
    def short(self) -> str:
        return f"{'S' * self.supplementary}{self.number}"

    def __str__(self) -> str:
        return f"{self.kind} {self.short}"


class Section(NamedTuple):
    """A page's blocks, in the report's order, and its paragraphs of the results text."""

    name: str
    main: list[Block]
    supplementary: list[Block]
    paragraphs: list[str]

    @classmethod
    def of(
        cls, name: str, blocks: Sequence[Block], main: Collection[str], paragraphs: Iterable[str]
    ) -> "Section":
        """What the text cites comes in the order in which it does, and then the rest."""
        paragraphs = [one for one in paragraphs if one]
        keys = list(dict.fromkeys(key for paragraph in paragraphs for key in cited(paragraph)))
        keys += [one.family for one in blocks if not isinstance(one, TextBlock)]
        ordered = sorted(blocks, key=lambda one: -1 if isinstance(one, TextBlock) else keys.index(one.family))
        first: list[Block] = []
        rest: list[Block] = []
        for one in ordered:
            (first if isinstance(one, TextBlock) or one.family in main else rest).append(one)
        return cls(name, first, rest, paragraphs)


def is_shown(block: Block) -> bool:
    """Whether it is a table with rows or a figure with a drawing. No other block has a number."""
    return bool(block.rows) if isinstance(block, TableBlock) else bool(getattr(block, "drawing", None))


def blocks_named(keys: Sequence[str], among: Iterable[Block], condition: str = "") -> list[Numbered]:
    """The blocks that a citation means. In a note on one condition, those of the other are not meant."""
    return [
        one
        for one in among
        if not isinstance(one, TextBlock)
        and one.family in keys
        and is_shown(one)
        and (not condition or one.condition in ("", condition))
    ]


def without_numbers(block: Block, among: Sequence[Block]) -> Block:
    """For the admin's pages, where a citation gives the title."""

    def titles(keys: Sequence[str]) -> str:
        return "; ".join(f"see “{one.title}”" for one in blocks_named(keys, among, block.condition))

    return _reworded(block, titles)


def _reworded(block: Block, name: Callable[[Sequence[str]], str]) -> Block:
    if isinstance(block, TextBlock):
        block = replace(block, text=resolved(block.text, name))
    return replace(block, note=resolved(block.note, name))


@dataclass(frozen=True)
class Numbering:
    """`blocks` are those with a number, in order: every section's main ones, and then the supplementary."""

    sections: list[Section]
    blocks: list[Numbered]
    labels: Mapping[str, Label]

    @classmethod
    def of(cls, sections: list[Section]) -> "Numbering":
        counts: Counter[tuple[str, bool]] = Counter()
        blocks, labels = [], {}
        for supplementary in (False, True):
            for section in sections:
                for block in section.supplementary if supplementary else section.main:
                    if not isinstance(block, TextBlock) and is_shown(block):
                        series = ("Table" if isinstance(block, TableBlock) else "Figure", supplementary)
                        counts[series] += 1
                        labels[block.key] = Label(*series, counts[series])
                        blocks.append(block)
        return cls(sections, blocks, labels)

    def citation(self, keys: Sequence[str], condition: str = "") -> Iterator[str | Label]:
        """As "Tables 2 and 3; Figure 1": each `Label` stands for its short form, between the other words."""
        labels = [self.labels[one.key] for one in blocks_named(keys, self.blocks, condition)]
        for at, kind in enumerate(dict.fromkeys(label.kind for label in labels)):
            own = [label for label in labels if label.kind == kind]
            yield f"{'; ' * bool(at)}{kind}{'s' * (len(own) > 1)}\N{NO-BREAK SPACE}"
            for left, label in enumerate(own, 1 - len(own)):
                yield label
                yield "" if not left else " and " if left == -1 else ", "

    def numbered(self, block: Block) -> Block:
        """The block with its number in its title, and with those that it cites."""

        def numbers(keys: Sequence[str]) -> str:
            words = self.citation(keys, block.condition)
            return "".join(word if isinstance(word, str) else word.short for word in words)

        label = self.labels.get(getattr(block, "key", ""))
        block = _reworded(block, numbers)
        return replace(block, title=f"{label}. {block.title}") if label else block
