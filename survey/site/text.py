"""Counts and lists as messages write them."""

import re
from collections.abc import Sequence


def plural(number: int, noun: str) -> str:
    """A number with its noun, as in "1 frame" and "2 frames"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def first_few(names: Sequence[str]) -> str:
    """Up to five names, and how many more there are."""
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")


def reworded(text: str, noun: str) -> str:
    """Our own words on frames, for a study of these. It would change a user's too, so give it none.

    >>> reworded("Frames whose video frame is in frames.csv", "clip")
    'Clips whose video frame is in clips.csv'
    """
    words = {"frame": noun, "Frame": noun.title()}
    return re.sub(r"(?<![Vv]ideo )\b[Ff]rame(?=s?\b)", lambda word: words[word[0]], text)
