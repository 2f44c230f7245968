"""Reading report.docx, with the checks that every study's must pass."""

import html
import re
from types import SimpleNamespace

import docx

LABEL = re.compile(r"((?:Table|Figure) S?\d+)\. (.*)")
CITED = re.compile(r"(Table|Figure)s?\xa0((?:S?\d+(?:, | and |–)?)+)")


def _cited(text):
    for kind, numbers in CITED.findall(text):
        for series, first, last in re.findall(r"(S?)(\d+)(?:–S?(\d+))?", numbers):
            yield from (f"{kind} {series}{n}" for n in range(int(first), int(last or first) + 1))


def read_manuscript(folder):
    document = docx.Document(folder / "report.docx")
    body, styled = document.element.body, [(one._p.style, one.text) for one in document.paragraphs]
    text = "\n".join(words for _, words in styled)
    captions = dict(
        found.groups() for style, one in styled if style == "Caption" and (found := LABEL.match(one))
    )
    page = re.findall(
        r"<h3>((?:Table|Figure) S?\d+)\. (.*?)</h3>", (folder / "report.html").read_text("utf-8")
    )
    assert list(captions.items()) == [(label, html.unescape(title)) for label, title in page]

    cited = list(dict.fromkeys(_cited("\n".join(words for style, words in styled if style == "BodyText"))))
    for series in ("Table ", "Figure ", "Table S", "Figure S"):
        own, mentioned = (
            [one for one in labels if one.rstrip("0123456789") == series] for labels in (captions, cited)
        )
        assert own == mentioned == [f"{series}{n + 1}" for n in range(len(own))]

    codes = [code.split() for code in body.xpath(".//w:instrText/text()")]
    assert sum(code[0] == "SEQ" for code in codes) == len(captions)
    assert {code[1] for code in codes if code[0] == "REF"} <= set(body.xpath(".//w:bookmarkStart/@w:name"))
    used = set(body.xpath(".//w:pStyle/@w:val | .//w:rStyle/@w:val | .//w:tblStyle/@w:val"))
    assert used <= {style.style_id for style in document.styles}
    pictures = body.xpath(".//wp:docPr/@descr")
    assert len(pictures) == sum(label.startswith("Figure") for label in captions) and all(pictures)
    assert not re.search(r"\b(nan|None|inf)\b|\(\)| \.|\.\.", text)
    header = document.sections[0].header.paragraphs[0].text
    return SimpleNamespace(document=document, text=text, captions=captions, header=header)
