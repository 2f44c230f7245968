"""A contact list's other columns: which of them can be kept as fields, and why the rest cannot."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from scoring.files.characters import normalise_label
from survey.recruiting.addresses import Person
from survey.studies import fields
from survey.studies.models import Question
from survey.studies.personal_data import heading_fault, names_a_group, value_fault, words_of

# In a list this short, a centre for each person is no sign of a staff number.
FEW = 4


@dataclass(frozen=True)
class Column:
    """`values` is by address, each in one spelling. A column with a `fault` cannot be kept, and holds none."""

    heading: str
    fault: str = ""
    values: dict[str, str] = field(default_factory=dict)

    @property
    def counts(self) -> dict[str, int]:
        return dict(sorted(Counter(self.values.values()).items(), key=lambda item: item[0].casefold()))

    @property
    def lone(self) -> int:
        """How many people share their value with nobody on the list."""
        return sum(count == 1 for count in self.counts.values())


def columns_of(people: list[Person], known: Sequence[Question]) -> list[Column]:
    """`known` are the study's fields. Headings that mean the same one make one column."""
    headings: dict[str, str] = {}
    cells: dict[str, list[tuple[Person, str]]] = defaultdict(list)
    for heading in dict.fromkeys(heading for person in people for heading in person.others):
        own = fields.find(known, heading)
        first = headings.setdefault(own.name if own else normalise_label(fields.name_from(heading)), heading)
        cells[first] += [
            (one, value) for one in people if (value := fields.tidy(one.others.get(heading, "")))
        ]
    names = {frozenset(words) for one in people if len(words := words_of(one.name)) > 1}
    return [_column(heading, own, fields.find(known, heading), names) for heading, own in cells.items()]


def _column(
    heading: str, cells: list[tuple[Person, str]], known: Question | None, names: set[frozenset[str]]
) -> Column:
    written = Counter(value for _, value in cells)
    if fault := heading_fault(heading) or next(filter(None, map(value_fault, written)), ""):
        return Column(heading, fault)
    if not cells or not fields.name_from(heading):
        return Column(heading, "it has no heading" if cells else "it is empty")
    if _holds_names(cells, {value: frozenset(words_of(value)) for value in written}, names):
        return Column(heading, "it holds names")
    listed = fields.spellings(known)
    spelling = dict(listed)
    # The commonest spelling stands for the others, and of equals one that is not all in one case.
    for value in sorted(written, key=lambda one: (-written[one], one.islower() or one.isupper())):
        spelling.setdefault(normalise_label(value), value)
    given = list(dict.fromkeys((person.email, spelling[normalise_label(value)]) for person, value in cells))
    column = Column(heading, values=dict(given))
    lone = sum(count == 1 and normalise_label(value) not in listed for value, count in column.counts.items())
    if 2 * lone > len(column.values) and (lone > FEW or not (known or names_a_group(heading))):
        return Column(heading, "most people have a value of their own, which would identify them")
    if len(spelling) > fields.MAX_VALUES:
        return Column(heading, f"it has over {fields.MAX_VALUES} different values")
    for email, value in given:
        if value != column.values[email]:
            return Column(heading, f'one address is listed with both "{value}" and "{column.values[email]}"')
    return column


def _holds_names(
    cells: list[tuple[Person, str]], words: dict[str, frozenset[str]], names: set[frozenset[str]]
) -> bool:
    """Whether a value is the name of someone on the list, or most are part of their own person's."""
    own = sum(
        frozenset() < words[value] <= set(words_of(one.name or one.email.partition("@")[0]))
        for one, value in cells
    )
    return 2 * own > len(cells) or not names.isdisjoint(words.values())
