"""Labels that were typed in several ways, and would split one group into several."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

DASHES = re.compile("[\u2010-\u2015\u2212]")
ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
# Beside a letter, these only set words apart. Between digits, or as a sign, they carry meaning: 1.5, 1-11, HER2-.
SEPARATORS = re.compile(r"(?<=[^\W\d_])[ ._-]+(?=[^\W_])|(?<=\d)[ ._-]+(?=[^\W\d_])| (?!\d)|(?<!\d) ")


def plain(label: str) -> str:
    """What is left of a label without letter case, accents, spacing, quotes and closing punctuation.

    >>> {plain(label) for label in ["WL", "wl.", "W.L.", "W-L", "'W L'"]}
    {'wl'}
    """
    text = ACCENTS.sub("", unicodedata.normalize("NFKD", label.casefold()))
    text = " ".join(DASHES.sub("-", text).split()).strip("\"'‘’“” ").rstrip(".,;: ")
    return SEPARATORS.sub("", text) or label


def variants(labels: Iterable[str]) -> list[list[str]]:
    """The spellings of each label, the commonest first. Of equally common ones, the shortest comes first."""
    counts = Counter(filter(None, labels))
    alike = defaultdict(list)
    for label in sorted(counts, key=lambda label: (-counts[label], len(label))):
        alike[plain(label)].append(label)
    return list(alike.values())
