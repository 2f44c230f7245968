"""A question as the reader's page shows it."""

import json
from typing import Any

import numpy as np

from survey.studies.models import Question
from survey.studies.placeholders import fill
from survey.studies.texts import translated

# The characters of a grid's scale that fit side by side, on a phone and on a wider screen.
FITS = {"narrow": 48, "wide": 84}
BETWEEN_LABELS = 1.5


def written(number: float) -> str:
    return np.format_float_positional(number, trim="-")


def _limits(question: Question, words: dict[str, str]) -> str:
    ends = {"least": question.minimum, "most": question.maximum}
    given = {name: written(number) for name, number in ends.items() if number is not None}
    sentences = [*(["whole"] if question.whole else []), *(["between"] if len(given) == 2 else given)]
    return " ".join(fill(words[name], given) for name in sentences)


def _keypad(question: Question) -> str:
    """The keypads for numbers on an iPhone have no minus."""
    if any(limit is not None and limit < 0 for limit in (question.minimum, question.maximum)):
        return "text"
    return "numeric" if question.whole else "decimal"


def _fit(labels: list[str]) -> str:
    longest = max((len(word) for label in labels for word in label.split()), default=0)
    fit = next((name for name, room in FITS.items() if len(labels) * (longest + BETWEEN_LABELS) <= room), "")
    return f"{fit} numbers" if all(len(label) <= 2 for label in labels) else fit


def displayed(question: Question, language: str, words: dict[str, str]) -> dict[str, Any]:
    """`words` are the page's own, about questions."""
    choices, rows = (
        [(one["value"], translated(one["label"], language)) for one in listed]
        for listed in (question.choices, question.rows)
    )
    rules = {
        "shownIf": question.shown_if,
        "shownFor": question.shown_for,
        "screensOut": question.screens_out,
        "other": question.other,
        "min": question.minimum,
        "max": question.maximum,
        "whole": question.whole or None,
    }
    return {
        "question": question,
        "prompt": translated(question.prompt, language),
        "choices": choices,
        "rows": rows,
        "fit": _fit([label for _, label in choices]),
        "limits": _limits(question, words),
        "keypad": _keypad(question),
        "rules": json.dumps({name: rule for name, rule in rules.items() if rule not in ("", [], None)}),
    }
