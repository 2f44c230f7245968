"""Telling a typo's correction from a change of meaning, as far as the letters can."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher

from survey.studies.placeholders import TARGETS, names_in

# The placeholders that state a limit or a count.
NUMBERS = {"frames", "seconds", "points", "diagnosis_seconds", "days", "minutes", "later_minutes"}
NUMBERS |= {"teaching", "shown", "megabytes"}
# With less than this share in common, a text is another text. Short words share more by chance.
ALIKE, LABELS_ALIKE = 0.5, 0.6
# A letter added or dropped counts one. One that is replaced, or two that are swapped, count two.
SLIP = 2
# Longer texts are compared word by word, which is far quicker.
SHORT = 500
# A sign that belongs to a number, or compares with one, is a word. Other punctuation is not.
WORDS = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+|[<>≤≥=+%]|-(?=\d)")
PIECES = re.compile(r"\w+|\s+|\W")


def _folded(text: str) -> str:
    """Without capitals and accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.category(letter).startswith("M"))


def _words(text: str) -> list[str]:
    return WORDS.findall(_folded(text))


def likeness(one: str, other: str) -> float:
    """The share that two texts have in common, from 0 to 1."""
    if max(len(one), len(other)) > SHORT:
        return SequenceMatcher(None, _words(one), _words(other)).ratio()
    return SequenceMatcher(None, _folded(one), _folded(other), autojunk=False).ratio()


def _is_slip(one: str, other: str) -> bool:
    """Not at the start of a word, where one letter makes "atypical" of "typical"."""
    if not (one.isalpha() and other.isalpha() and one[0] == other[0]):
        return False
    shared = sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
    return len(one) + len(other) - 2 * shared <= SLIP


def is_spelling(before: str, after: str) -> bool:
    """Whether only capitals, accents, spaces, punctuation or single letters differ.

    >>> is_spelling("Fewer tahn 200", "fewer than 200."), is_spelling("Fewer than 20", "Fewer than 200")
    (True, False)
    """
    old, new = _words(before), _words(after)
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        was, now = old[start:end], new[new_start:new_end]
        is_respaced = "".join(was) == "".join(now) and "".join(was).isalpha()
        if (
            kind != "equal"
            and not is_respaced
            and not (len(was) == len(now) and all(map(_is_slip, was, now)))
        ):
            return False
    return True


def placeholder_fault(before: str, after: str, of_the_script: bool = False) -> str:
    """Why the placeholders may not change so, or "". The page's script fills all those of its own words."""
    old, new = names_in(before), names_in(after)
    # A study need not have every limit, so one can only come in place of a name that was misspelt.
    allowed = {*old, *TARGETS, *(NUMBERS if {*old} - NUMBERS - TARGETS else ())}
    if added := [name for name in new if name not in allowed]:
        return f"A correction cannot add {{{added[0]}}}. Check its spelling."
    remaining = iter(new)
    for name in old:
        if (name in NUMBERS or (of_the_script and name not in TARGETS)) and name not in remaining:
            return f"Keep {{{name}}} in its place: it is filled in with what the study really does."
    if TARGETS & {*old} and not TARGETS & {*new}:
        return "Keep {target} or {targets}: it names what readers look for."
    return ""


def label_fault(first: str, after: str, others: Collection[str]) -> str:
    """Why a label that read `first` when the study opened may not read `after`, or "".

    `others` are the labels beside it, as they were then.
    """
    nearest = max(others, key=lambda other: likeness(after, other), default="")
    own = likeness(after, first)
    if nearest and likeness(after, nearest) > max(own, ALIKE):
        return (
            f'This is closer to another choice, "{nearest}", than to "{first}". Answers would change meaning.'
        )
    if own >= LABELS_ALIKE or is_spelling(first, after) or sorted(_folded(first)) == sorted(_folded(after)):
        return ""
    return f'This is another choice than "{first}". Answers would change meaning.'


def text_fault(first: str, after: str) -> str:
    """Why a question or an instruction that read `first` when the study opened may not read `after`, or ""."""
    if likeness(first, after) >= ALIKE:
        return ""
    return "Less than half of what the first readers saw would be left, so this is no longer a correction."


def differences(before: str, after: str) -> Iterator[tuple[str, str, str]]:
    """A text in runs, each as what is kept, what is deleted and what is inserted. Some of these are empty."""
    old, new = PIECES.findall(before), PIECES.findall(after)
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        was, now = "".join(old[start:end]), "".join(new[new_start:new_end])
        yield (was, "", "") if kind == "equal" else ("", was, now)
