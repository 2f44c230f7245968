"""Reading the labels in a row of `readings.csv`."""

from collections.abc import Iterable

from scoring.errors import InputError
from scoring.files.characters import normalise_label
from scoring.files.tables import Row


def wrong(row: Row, problem: str) -> InputError:
    return InputError(f"{row.place}: {problem}")


def choice(row: Row, column: str, choices: Iterable[str]) -> str:
    for one in choices:
        if normalise_label(one) == normalise_label(row.text(column)):
            return one
    raise wrong(row, f'{column} is "{row.text(column)}". Use one of: {", ".join(choices)}.')
