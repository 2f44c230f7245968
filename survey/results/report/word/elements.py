"""WordprocessingML that python-docx has no call for, or too slow a one: runs, fields and bookmarks.

Word refuses a file whose properties are out of the schema's order, so keep the order in which they are given here.
"""

import re
from collections.abc import Iterator
from typing import Any

from docx.oxml.ns import nsmap, qn
from docx.oxml.parser import oxml_parser

Element = Any

# XML cannot hold the first kinds. The rest would turn our own words round, to the end of the paragraph.
_UNWRITABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\u202a-\u202e\u2066-\u2069]"
)
_SPACES = re.compile("[\t\r\x0b\x0c]")
_RTL_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RTL_WORDS = re.compile(f"({_RTL_LETTER}(?:[ 0-9\u200c\u200d-]*{_RTL_LETTER})*)")
_NAMESPACES = {"w": nsmap["w"]}
_PREFIX = qn("w:")


def w(tag: str, *children: Element, **attributes: object) -> Element:
    element = oxml_parser.makeelement(
        _PREFIX + tag, {_PREFIX + name: str(value) for name, value in attributes.items()}, _NAMESPACES
    )
    element.extend(children)
    return element


def writable(text: str) -> str:
    return _SPACES.sub(" ", _UNWRITABLE.sub("", text))


def _text(tag: str, text: str) -> Element:
    element = w(tag)
    element.text = text
    element.set(qn("xml:space"), "preserve")
    return element


def runs(text: str, style: str = "") -> Iterator[Element]:
    """Word orders right-to-left words rightly only in a run that is marked so."""
    for at, part in enumerate(_RTL_WORDS.split(writable(text))):
        properties = [w("rStyle", val=style)] if style else []
        if at % 2:
            properties.append(w("rtl"))
        elif at and part:
            # Without this mark, a number that follows would join the name.
            part = f"\N{LEFT-TO-RIGHT MARK}{part}"
        if part:
            lines = [one for line in part.split("\n") for one in (w("br"), _text("t", line))][1:]
            yield w("r", *([w("rPr", *properties)] if properties else []), *lines)


def paragraph(style: str, *content: Element, keep_with_next: bool = False) -> Element:
    return w("p", w("pPr", w("pStyle", val=style), *([w("keepNext")] if keep_with_next else [])), *content)


def field(code: str, shown: str) -> Iterator[Element]:
    """It holds its value already, so nobody has to update it."""
    yield w("r", w("fldChar", fldCharType="begin"))
    yield w("r", _text("instrText", f" {code} "))
    yield w("r", w("fldChar", fldCharType="separate"))
    yield from runs(shown)
    yield w("r", w("fldChar", fldCharType="end"))


def bookmarked(number: int, name: str, *content: Element) -> list[Element]:
    return [w("bookmarkStart", id=number, name=name), *content, w("bookmarkEnd", id=number)]
