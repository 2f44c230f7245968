"""report.docx: a summary, the methods, the results with their main tables and figures, and then the others."""

from collections.abc import Iterator
from pathlib import Path

from docx.image.image import Image
from docx.shared import Emu, Mm

from survey.results.captions import point_labels
from survey.results.report.basis import simulation_warning
from survey.results.report.blocks import Block, FigureBlock, TableBlock
from survey.results.report.citations import parts, resolved
from survey.results.report.contents import titles_of
from survey.results.report.methods import MethodsParagraph
from survey.results.report.numbering import Label, Numbering, Section, is_shown
from survey.results.report.word.elements import Element, bookmarked, field, paragraph, runs, writable
from survey.results.report.word.tables import word_tables
from survey.results.report.word.template import TEXT_WIDTH, new_document
from survey.results.study_analysis import StudyAnalysis

TALLEST_FIGURE = Mm(215)
# Where a page's name in the admin would not do for a manuscript.
HEADINGS = {
    "participation": "Readers",
    "conditions": "Comparison of the conditions",
    "baseline": "Detection",
    "comparisons": "Differences between groups and devices",
    "methods": "Conduct of the study",
}


def write_manuscript(study: StudyAnalysis, numbering: Numbering, folder: Path) -> None:
    """The figures' PNG files must be in the folder."""
    Manuscript(study, numbering, folder).write()


class Manuscript:
    def __init__(self, study: StudyAnalysis, numbering: Numbering, folder: Path) -> None:
        self.study, self.numbering, self.folder = study, numbering, folder
        self.headings = titles_of(study.uses) | HEADINGS
        self.bookmarks = {label: number for number, label in enumerate(numbering.labels.values(), 1)}
        own = study.study
        self.document = new_document(
            own.title, own.institution, study.first.facts.read_at, simulation_warning(study)
        )
        self.end = self.document.element.body.sectPr

    def write(self) -> None:
        sections = {one.name: one for one in self.numbering.sections}
        self._title()
        if summary := sections.pop("answer", None):
            self._section(summary, "Heading1", "Summary")
        self._methods(sections["methods"])
        self._add("Heading1", "Results")
        for section in sections.values():
            self._section(section, "Heading2", self.headings[section.name])
        self._supplement()
        self.document.save(str(self.folder / "report.docx"))

    def _title(self) -> None:
        study = self.study.study
        self._add("Title", study.title)
        if study.institution:
            self._add("Subtitle", study.institution)
        self._to_write("Add the authors, an introduction, a discussion and the references.")
        computed = f"{self.study.first.facts.read_at:%Y-%m-%d %H:%M} UTC"
        self._add("Note", f"A draft by Polypspot, from the answers stored by {computed}.")

    def _methods(self, section: Section) -> None:
        self._add("Heading1", "Methods")
        for block in section.main:
            if isinstance(block, MethodsParagraph):
                for heading, text in block.parts.items():
                    self._add("Heading2", heading)
                    self._add("BodyText", text)
                self._to_write(block.note)
        if self.study.uses.points:
            self._add("Heading2", "Metrics and abbreviations")
            labels = point_labels(self.study.uses.noun)
            self._add("BodyText", " ".join(f"{one.name} ({one.short}): {one.meaning}." for one in labels))

    def _section(self, section: Section, level: str, heading: str) -> None:
        if section.paragraphs:
            self._add(level, heading)
            for text in section.paragraphs:
                self._add("BodyText", text)
            self._blocks(section.main)

    def _supplement(self) -> None:
        sections = [one for one in self.numbering.sections if any(map(is_shown, one.supplementary))]
        if sections:
            self._add("Heading1", "Supplementary material").pPr.pageBreakBefore_val = True
        for section in sections:
            self._add("Heading2", self.headings[section.name])
            self._blocks(section.supplementary)

    def _blocks(self, blocks: list[Block]) -> None:
        for block in filter(is_shown, blocks):
            if isinstance(block, TableBlock):
                self._table(block)
            else:
                self._figure(block)
            # Also if empty, since Word joins two tables that nothing parts.
            self._append(paragraph("Note", *self._citing(block.note, block.condition)))

    def _table(self, block: TableBlock) -> None:
        self._caption(block)
        label = self.numbering.labels[block.key]
        for at, table in enumerate(word_tables(block)):
            if at:
                continued = (*runs("Table "), *self._reference(label), *runs(", continued"))
                self._append(paragraph("Caption", *continued, keep_with_next=True))
            self._append(table)

    def _figure(self, block: FigureBlock) -> None:
        path = str(self.folder / f"{block.key}.png")
        image = Image.from_file(path)
        scale = min(1, TEXT_WIDTH / image.width, TALLEST_FIGURE / image.height)
        picture = self.document.add_paragraph(style="Figure").add_run()
        inline = picture.add_picture(path, Emu(int(image.width * scale)))._inline
        # LibreOffice would leave room around it, and push it into the margin.
        inline.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
        inline.docPr.set("descr", writable(resolved(f"{block.title}. {block.note}", lambda _: "")))
        self._caption(block)

    def _caption(self, block: TableBlock | FigureBlock) -> None:
        """Word counts each series by its name, so the numbers stay right when the author moves or deletes one."""
        label = self.numbering.labels[block.key]
        series = label.kind + "_S" * label.supplementary
        number = (*runs("S" * label.supplementary), *field(rf"SEQ {series} \* ARABIC", str(label.number)))
        marked = bookmarked(self.bookmarks[label], self._bookmark(label), *number)
        content = (*runs(f"{label.kind} "), *marked, *runs(f". {block.title}"))
        self._append(paragraph("Caption", *content, keep_with_next=True))

    def _bookmark(self, label: Label) -> str:
        return f"_Ref{self.bookmarks[label]:09}"

    def _reference(self, label: Label) -> Iterator[Element]:
        return field(rf"REF {self._bookmark(label)} \h", label.short)

    def _citing(self, text: str, condition: str = "") -> Iterator[Element]:
        for part in parts(text, condition):
            if isinstance(part, str):
                yield from runs(part)
            elif words := list(self.numbering.words(part)):
                for word in (" (", *words, ")"):
                    yield from runs(word) if isinstance(word, str) else self._reference(word)

    def _to_write(self, text: str) -> None:
        self._append(paragraph("BodyText", *runs(f"[{text}]", "ToWrite")))

    def _add(self, style: str, text: str) -> Element:
        return self._append(paragraph(style, *self._citing(text)))

    def _append(self, element: Element) -> Element:
        self.end.addprevious(element)
        return element
