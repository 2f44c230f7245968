"""Text without the characters that nobody sees, which pasting from web pages, PDFs and mail brings along."""

import re
import unicodedata
from functools import lru_cache

ODD_SPACE = re.compile("[\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
JOINERS = "\u200c\u200d"
INVISIBLE = re.compile(
    # The soft hyphen, the zero-width spaces and the direction marks.
    "[\u00ad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff]"
    # Joiners are part of the spelling in Arabic and Indic scripts and in emoji, but nowhere else.
    f"|(?<![\u0600-\u0dff\u2600-\u27bf\ufe0f\U0001f300-\U0001faff])[{JOINERS}]"
)


def visible(text: str) -> str:
    r"""The text as it looks: every kind of space becomes a plain one, and what has no width is dropped.

    >>> visible("\u200eAna\xa0Mu\xadñoz\u200b")
    'Ana Muñoz'
    """
    return text if text.isascii() else INVISIBLE.sub("", ODD_SPACE.sub(" ", text))


@lru_cache(10_000)
def normalise_label(text: str) -> str:
    """A label without what typing adds to it: case, spaces, long dashes and a full stop."""
    text = unicodedata.normalize("NFKC", visible(text)).casefold().replace("–", "-").replace("—", "-")
    return "".join(text.split()).rstrip(".")
