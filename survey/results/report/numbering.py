"""The order of the report's tables and figures, and their numbers, which the HTML and Word files share."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple, TypeGuard, TypeVar

from survey.results.report.blocks import Block, FigureBlock, TableBlock, TextBlock
from survey.results.report.citations import Citation, cite, parts, resolved
from survey.studies.models import Condition

Numbered = TableBlock | FigureBlock
B = TypeVar("B", bound=Block)


class Label(NamedTuple):
    kind: str
    supplementary: bool
    number: int

    @property
    def short(self) -> str:
        return f"{'S' * self.supplementary}{self.number}"

    def __str__(self) -> str:
        return f"{self.kind} {self.short}"


def is_shown(block: Block) -> TypeGuard[Numbered]:
    """Whether it is a table with rows or a figure with a drawing. No other block has a number."""
    return bool(
        block.rows if isinstance(block, TableBlock) else isinstance(block, FigureBlock) and block.draw
    )


class Section(NamedTuple):
    """A page's blocks, in the report's order, and the paragraphs of the results text that cite them all."""

    name: str
    main: list[Block]
    supplementary: list[Block]
    paragraphs: list[str]

    @classmethod
    def of(
        cls, name: str, blocks: Sequence[Block], main: Collection[str], results: Iterable[str] | None
    ) -> "Section":
        """Blocks come in the order in which they are cited. Without `results`, the page's own text stands in."""
        texts = [one for one in blocks if isinstance(one, TextBlock)]
        paragraphs = [one for one in (_own_text(texts) if results is None else results) if one]
        citations = [part for one in paragraphs for part in parts(one) if isinstance(part, Citation)]

        def place(block: Numbered) -> int:
            return next((at for at, one in enumerate(citations) if one.means(block)), len(citations))

        ordered = sorted((one for one in blocks if not isinstance(one, TextBlock)), key=place)
        uncited = [one for one in ordered if place(one) == len(citations) and is_shown(one)]
        added = [
            f"See “{one.title}”{cite(one.family, condition=one.condition)}."
            for one in uncited
            if one.family in main
        ]
        if rest := [one for one in uncited if one.family not in main]:
            subject = "Further results are" if paragraphs or added else "These results are"
            added.append(f"{subject} in the supplementary material{cite(*(one.key for one in rest))}.")
        if added:
            # The last of several paragraphs may be about one condition or model alone.
            paragraphs = (
                [" ".join([*paragraphs, *added])] if len(paragraphs) < 2 else [*paragraphs, " ".join(added)]
            )
        first: list[Block] = [*texts, *(one for one in ordered if one.family in main)]
        return cls(name, first, [one for one in ordered if one.family not in main], paragraphs)


def _own_text(texts: Iterable[TextBlock]) -> Iterator[str]:
    for one in texts:
        condition = one.condition and f"{Condition.Name(one.condition).label}: "
        paragraphs = f"{condition}{one.text}".split("\n\n")
        # Joined to the last of several paragraphs, the note would seem to be about that one.
        yield from [*paragraphs, one.note] if len(paragraphs) > 1 else [f"{paragraphs[0]} {one.note}".strip()]


def without_numbers(block: Block, among: Sequence[Block]) -> Block:
    """For the admin's pages, where a citation gives the title."""

    def titles(citation: Citation) -> str:
        return "; ".join(f"see “{one.title}”" for one in among if citation.means(one) and is_shown(one))

    return _reworded(block, titles)


def _reworded(block: B, name: Callable[[Citation], str]) -> B:
    fields = ("text", "note") if isinstance(block, TextBlock) else ("note",)
    words: dict[str, Any] = {one: resolved(getattr(block, one), name, block.condition) for one in fields}
    return replace(block, **words)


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
                for block in filter(is_shown, section.supplementary if supplementary else section.main):
                    series = ("Table" if isinstance(block, TableBlock) else "Figure", supplementary)
                    counts[series] += 1
                    labels[block.key] = Label(*series, counts[series])
                    blocks.append(block)
        return cls(sections, blocks, labels)

    def words(self, citation: Citation) -> Iterator[str | Label]:
        """As "Tables 2 and S1–S3; Figure 1": each `Label` stands for its short form, between the other words."""
        labels = [self.labels[one.key] for one in self.blocks if citation.means(one)]
        for at, kind in enumerate(dict.fromkeys(label.kind for label in labels)):
            own = [label for label in labels if label.kind == kind]
            yield f"{'; ' * bool(at)}{kind}{'s' * (len(own) > 1)}\N{NO-BREAK SPACE}"
            spans = _spans(own)
            for left, (first, last) in enumerate(spans, 1 - len(spans)):
                yield first
                if last != first:
                    yield from ("–", last)
                yield "" if not left else " and " if left == -1 else ", "

    def numbered(self, block: B) -> B:
        """The block with its number in its title, and with those that it cites."""

        def numbers(citation: Citation) -> str:
            return "".join(word if isinstance(word, str) else word.short for word in self.words(citation))

        label = self.labels.get(getattr(block, "key", ""))
        block = _reworded(block, numbers)
        return replace(block, title=f"{label}. {block.title}") if label else block


def _spans(labels: list[Label]) -> list[tuple[Label, Label]]:
    """Each label alone, or the first and last of three or more in a row."""
    spans: list[tuple[Label, Label]] = []
    for _, group in groupby(enumerate(labels), lambda one: (one[1].supplementary, one[1].number - one[0])):
        run = [label for _, label in group]
        spans += [(run[0], run[-1])] if len(run) > 2 else [(label, label) for label in run]
    return spans
