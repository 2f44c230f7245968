"""Placeholders such as {link}, in readers' pages and in mail."""

import re
from collections.abc import Mapping

PLACEHOLDER = re.compile(r"\{(\w+)\}")
# A language may need either, or neither where the gender of the word would matter.
TARGETS = {"target", "targets"}


def names_in(text: str) -> list[str]:
    return PLACEHOLDER.findall(text)


def fill(text: str, values: Mapping[str, object]) -> str:
    """Put the values in. Other names stay as they are, so the reader's script can fill its own.

    >>> fill("{done} of {frames}", {"frames": 65})
    '{done} of 65'
    """
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), text)


def translation_fault(source: str, text: str) -> str:
    """Why a translation's placeholders will not do, or "".

    >>> translation_fault("{n} of {total}", "{total}: {n}"), translation_fault("{n} left", "quedan")
    ('', 'Keep {n} exactly as it is written: it is filled in for the reader.')
    """
    wanted, given = names_in(source), names_in(text)
    allowed = {*wanted, *(TARGETS if TARGETS & {*wanted} else ())}
    if unknown := [name for name in given if name not in allowed]:
        known = (
            f"Use only {' '.join(f'{{{name}}}' for name in sorted(allowed))}" if allowed else "Take it out"
        )
        return f"{{{unknown[0]}}} would not be filled in. {known}: names in braces are not translated."
    if missing := [name for name in wanted if name not in {*given, *TARGETS}]:
        return f"Keep {{{missing[0]}}} exactly as it is written: it is filled in for the reader."
    if any(
        PLACEHOLDER.sub("", text).count(brace) > PLACEHOLDER.sub("", source).count(brace) for brace in "{}"
    ):
        return "A brace is left over. Write a name in braces with no spaces."
    return ""
