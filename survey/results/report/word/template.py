"""An empty manuscript: its page, its styles and its properties."""

from datetime import datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from survey.results.report.word.elements import Element, field, runs, w, writable

PAGE, MARGIN = (Mm(210), Mm(297)), Mm(20)
TEXT_WIDTH = Mm(170)
FONT = "Arial"
# By size in points, largest first: the styles of a table's labels, and of its numbers.
CELL_STYLES = {8: ("Table Label", "Table Number"), 7: ("Small Table Label", "Small Table Number")}
CELL_PADDING = 2.5
PROPERTY_LENGTH = 255
# Size, and space before and after, in points; whether bold.
PARAGRAPHS = {
    "Normal": (10.5, 0, 0, False),
    "Body Text": (10.5, 0, 8, False),
    "Title": (18, 0, 8, True),
    "Subtitle": (12, 0, 8, False),
    "Heading 1": (14, 18, 6, True),
    "Heading 2": (11.5, 14, 4, True),
    "Caption": (9, 10, 4, True),
    "Figure": (10.5, 10, 0, False),
    "Note": (8, 4, 14, False),
    "Header": (8, 0, 0, False),
    "Footer": (8, 0, 0, False),
    **{name: (size, 0, 0, False) for size, names in CELL_STYLES.items() for name in names},
}
# The library's template describes itself in these parts.
UNWANTED_PARTS = ("thumbnail", "extended-properties", "stylesWithEffects", "customXml")


def style_id(name: str) -> str:
    return name.replace(" ", "")


def new_document(title: str, author: str, made: datetime, warning: str) -> Document:
    """`warning` heads every page."""
    document = docx.Document()
    for relationships in (document.part.package.rels, document.part.rels):
        for key in [key for key, one in relationships.items() if one.reltype.endswith(UNWANTED_PARTS)]:
            del relationships[key]
    _set_styles(document)
    # Without this, Word opens the file in its compatibility mode.
    mode = w(
        "compatSetting", name="compatibilityMode", uri="http://schemas.microsoft.com/office/word", val=15
    )
    document.settings.element[:] = [w("compat", mode)]

    page = document.sections[0]
    page.page_width, page.page_height = PAGE
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = MARGIN
    page.header_distance = page.footer_distance = Mm(10)
    page.footer.paragraphs[0]._p.extend(field("PAGE", "1"))
    if warning:
        page.header.paragraphs[0]._p.extend(runs(warning))

    about = document.core_properties
    about.title, about.author = (writable(text)[:PROPERTY_LENGTH] for text in (title, author))
    about.subject, about.comments, about.last_modified_by = "Reader study", warning, "Polypspot"
    about.created = about.modified = made
    about.language = "en-GB"
    return document


def _set_styles(document: Document) -> None:
    styles = document.styles
    for fonts in styles.element.xpath("//w:rFonts[@w:asciiTheme]"):
        fonts.getparent().replace(fonts, w("rFonts", ascii=FONT, hAnsi=FONT, cs=FONT))
    styles.element.xpath("w:docDefaults//w:lang")[0].set(qn("w:val"), "en-GB")
    for name, (size, before, after, bold) in PARAGRAPHS.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        style = styles[name]
        style.font.size, style.font.italic, style.font.color.rgb = Pt(size), None, RGBColor(0, 0, 0)
        style.font.bold = style.font.cs_bold = bold or None
        properties = style.element.rPr
        for old in properties.xpath("w:szCs | w:spacing | w:iCs"):
            properties.remove(old)
        properties.sz.addnext(w("szCs", val=round(2 * size)))
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.25 if name == "Body Text" else 1
    for name in ("Figure", "Footer", *(numbers for _, numbers in CELL_STYLES.values())):
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    styles["Figure"].paragraph_format.keep_with_next = True
    styles["Title"].element.pPr.remove(styles["Title"].element.pPr.find(qn("w:pBdr")))
    styles.add_style("Second Line", WD_STYLE_TYPE.CHARACTER).font.color.rgb = RGBColor(0x50, 0x50, 0x50)
    to_write = styles.add_style("To Write", WD_STYLE_TYPE.CHARACTER).element
    to_write.append(w("rPr", w("shd", val="clear", color="auto", fill="FFF2A8")))
    styles.add_style("Report Table", WD_STYLE_TYPE.TABLE).element.extend(_journal_rules())


def _journal_rules() -> list[Element]:
    """A rule above and below the table, and one under its bold headings."""

    def rule(side: str, eighths: int) -> Element:
        return w(side, val="single", sz=eighths, space=0, color="000000")

    padding = {"top": 2, "left": CELL_PADDING, "bottom": 2, "right": CELL_PADDING}
    margins = (w(side, w=round(20 * points), type="dxa") for side, points in padding.items())
    headings = w("tcPr", w("tcBorders", rule("top", 8), rule("bottom", 4)), w("vAlign", val="bottom"))
    return [
        w("tblPr", w("tblBorders", rule("top", 8), rule("bottom", 8)), w("tblCellMar", *margins)),
        w("tblStylePr", w("rPr", w("b"), w("bCs")), headings, type="firstRow"),
    ]
