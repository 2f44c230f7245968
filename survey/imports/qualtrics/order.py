"""The order in which one reader was shown the heat maps."""

import re
from collections import Counter, defaultdict

from scoring.files.characters import normalise_label
from scoring.files.tables import Row
from survey.imports.qualtrics import fields
from survey.imports.qualtrics.header import Column
from survey.imports.qualtrics.layout import Layout
from survey.imports.qualtrics.qsf import SurveyDefinition

SPLIT = re.compile(r"(.*)_DO_(.+)", re.IGNORECASE | re.DOTALL)
OF_CHOICES = re.compile(r"(\d+_)?QID\d|DO-Q-")


class DisplayOrder:
    """A randomiser is exported as one column of "a|b|c", or as a column for each item, holding its place."""

    def __init__(self, layout: Layout, definition: SurveyDefinition) -> None:
        heat_maps = layout.heat_maps
        self.count = len(heat_maps)
        defined = [definition.find(one.id, one.tag) for one in heat_maps]
        index = {found.id: n for n, found in enumerate(defined) if found}
        self.items = {
            normalise_label(name): [index[question] for question in inside if question in index]
            for name, inside in definition.blocks.items()
        }
        tags = Counter(normalise_label(one.tag) for one in heat_maps)
        for n, one in enumerate(heat_maps):
            self.items |= {
                name: [n]
                for name in (normalise_label(one.id), normalise_label(one.tag))
                if name and tags[name] < 2
            }
        randomisers: dict[str, list[tuple[Column, str]]] = defaultdict(list)
        for column in layout.orders:
            split = SPLIT.match(column.tag)
            item = str(column.key.get("choiceId") or (split[2] if split else ""))
            if not OF_CHOICES.match(column.id or column.tag):
                randomisers[column.id or (split[1] if split else column.tag)].append((column, item))
        # Those of the survey's flow come last, since they move whole blocks.
        self.randomisers = [randomisers[name] for name in sorted(randomisers, key=lambda name: "FL_" in name)]
        self.randomised: set[int] = set()

    def of(self, row: Row) -> tuple[list[int], set[int]]:
        """Every heat map, in order, and those of them that a randomiser lists for this reader."""
        rank, listed = list(range(self.count)), set()
        for columns in self.randomisers:
            moved = [
                n
                for item in self._listed(row, columns)
                for n in sorted(self.items.get(normalise_label(item), ()), key=rank.__getitem__)
            ]
            moved = list(dict.fromkeys(moved))
            for n, place in zip(moved, sorted(rank[n] for n in moved), strict=True):
                rank[n] = place
            listed.update(moved)
        self.randomised |= listed
        return sorted(range(self.count), key=rank.__getitem__), listed

    def _listed(self, row: Row, columns: list[tuple[Column, str]]) -> list[str]:
        if not columns[0][1]:
            return fields.text(row, columns[0][0]).split("|")
        places = [(fields.whole(row, column.at), item) for column, item in columns]
        return [item for _, item in sorted((at, item) for at, item in places if at and at > 0)]

    def note(self) -> str:
        """Why the order is not known, or "" if it is. Call this once every row has been read."""
        if self.randomised:
            return ""
        if self.randomisers:
            return (
                "The export's display order names none of the heat maps, so time cannot be shown by position. "
                "If their blocks were shuffled, add the survey file (.qsf). Scores do not depend on it."
            )
        return (
            "The export has no display order, so time cannot be shown by position. If the frames were "
            'shuffled, export with "Export viewing order data". Scores do not depend on it.'
        )
