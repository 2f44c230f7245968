"""Putting the report's pages together, and writing every file of a result."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string

from survey.results.analysis import Analysis
from survey.results.archive import CONTENTS
from survey.results.captions import point_labels
from survey.results.exports.catalogue import exports_of, file_sets_of
from survey.results.exports.dictionary import dictionary
from survey.results.exports.writers import write_csv, write_workbook
from survey.results.gallery.data import FrameOutcome, GalleryData, Selection
from survey.results.gallery.legend import legend
from survey.results.gallery.overlay import overlay
from survey.results.gallery.replay import ReplayData, ReplaySelection
from survey.results.gallery.scene import data_url
from survey.results.report import style
from survey.results.report.basis import simulation_warning
from survey.results.report.blocks import Block, FigureBlock, TableBlock
from survey.results.report.contents import pages_of, titles_of
from survey.results.report.embedding import embedded, styles
from survey.results.report.listing import OTHER_NUMBERS, contents, places
from survey.results.report.numbering import Numbering, Section
from survey.results.report.summaries import full_summary
from survey.results.report.word.manuscript import write_manuscript
from survey.results.study_analysis import StudyAnalysis
from survey.studies.models import Stimulus

PICTURE_WIDTH = 480
# A report goes from who took part straight to what they found.
LAST_PAGES = ("sensitivity", "timing", "calibration", "methods")
Card = tuple[Stimulus, FrameOutcome, str]


@dataclass(frozen=True)
class Report:
    """Every table of an analysis, with its figures not yet drawn. `galleries` is by condition."""

    analysis: StudyAnalysis
    pages: dict[str, Sequence[Block]]
    summary: dict[str, Any]
    galleries: dict[str, GalleryData]

    @classmethod
    def of(cls, analysis: StudyAnalysis) -> "Report":
        places = {name: at for at, name in enumerate(LAST_PAGES)}
        listed = sorted(pages_of(analysis.uses).items(), key=lambda page: places.get(page[0], -1))
        named = analysis.for_pages
        with style.drawing():
            pages = {name: own for name, page in listed if page.blocks and (own := page.blocks(named))}
        galleries = {
            one.facts.condition.name: (ReplayData if analysis.uses.clips else GalleryData).of(one)
            for one in named.conditions
            if analysis.uses.points
        }
        return cls(analysis, pages, full_summary(analysis, pages), galleries)

    @cached_property
    def numbering(self) -> Numbering:
        listed, sections = pages_of(self.analysis.uses), []
        for name, blocks in self.pages.items():
            page = listed[name]
            results = page.results(self.analysis.for_pages) if page.results else None
            sections.append(Section.of(name, blocks, page.main, results))
        return Numbering.of(sections)


def write_all(report: Report, folder: Path) -> None:
    """Write every figure and file into the folder."""
    analysis = report.analysis
    labels = {one.facts.condition.name: one.facts.condition.get_name_display() for one in analysis.conditions}
    demo = (
        f"Synthetic {analysis.uses.noun}s, simulated readers"
        if analysis.study.synthetic
        else simulation_warning(analysis).rstrip(".")
    )
    # Pillow and SciPy let go of the interpreter, so the frames are drawn on the other core meanwhile.
    with ThreadPoolExecutor(1) as thread:
        galleries = [
            thread.submit(_gallery, analysis.first.facts.frames, Selection(data, condition=labels[name]))
            for name, data in report.galleries.items()
            if not analysis.uses.clips
        ]
        with style.drawing():
            for block in report.numbering.blocks:
                if isinstance(block, FigureBlock) and block.draw:
                    stamp = ". ".join(filter(None, [block.stamp, demo]))
                    style.save(block.draw, folder / block.key, stamp)
        _write_tables(analysis, report.numbering, report.summary["basis"], folder)
        write_manuscript(analysis.for_pages, report.numbering, folder)
        _write_report(report, [one.result() for one in galleries], folder)
    heading = [*filter(None, [analysis.study.title, simulation_warning(analysis)]), _computed(analysis)]
    listed = contents(heading, analysis.uses, report.numbering, {path.name for path in folder.iterdir()})
    (folder / CONTENTS).write_text(listed, "utf-8")


def _computed(analysis: StudyAnalysis) -> str:
    return f"Computed {analysis.first.facts.read_at:%Y-%m-%d %H:%M:%S} UTC"


def _write_tables(analysis: StudyAnalysis, numbering: Numbering, basis: str, folder: Path) -> None:
    exports = exports_of(analysis.uses)
    small = {name: list(export.rows(analysis)) for name, export in exports.items() if export.in_workbook}
    for name, export in exports.items():
        write_csv(folder / f"{name}.csv", small.get(name) or export.rows(analysis))
    for files in file_sets_of(analysis.uses):
        files.write(analysis, folder)
    meanings = list(dictionary(analysis))
    write_csv(folder / "dictionary.csv", meanings)
    write_workbook(
        folder / "results.xlsx",
        {
            "About": [
                [analysis.study.title],
                *([sentence] for sentence in basis.split(". ")),
                [_computed(analysis)],
                [],
                [OTHER_NUMBERS],
                ["In the report", "Sheet or file", "Title"],
                *places(numbering),
            ],
            **{
                block.key: block.for_workbook()
                for block in map(numbering.numbered, numbering.blocks)
                if isinstance(block, TableBlock)
            },
            **small,
            "dictionary": meanings,
        },
    )


def _gallery(frames: list[Stimulus], everyone: Selection) -> tuple[Selection, list[Card]]:
    """Each frame with its outcome and its picture. This makes no query, so any thread may call it."""
    return everyone, [
        (
            frame,
            outcome,
            data_url(overlay(frame, outcome.column, everyone, PICTURE_WIDTH).jpeg(), "image/jpeg"),
        )
        for frame, outcome in zip(frames, everyone.outcomes(), strict=True)
    ]


def _timelines(analysis: Analysis, report: Report) -> tuple[str, list[tuple[Stimulus, FrameOutcome, Any]]]:
    """A condition's label, and each clip with its outcome and its timeline. A file cannot hold the replay."""
    facts = analysis.facts
    everyone = ReplaySelection(report.galleries[facts.condition.name])
    cards = zip(facts.frames, everyone.outcomes(), strict=True)
    return facts.condition.get_name_display(), [
        (clip, one, everyone.timeline(clip, one.column)) for clip, one in cards
    ]


def _write_report(report: Report, galleries: list[tuple[Selection, list[Card]]], folder: Path) -> None:
    analysis, numbering = report.analysis, report.numbering

    def shown(blocks: list[Block]) -> list[dict[str, Any]]:
        return [numbering.numbered(block).for_page() for block in blocks]

    context = {
        "main": {one.name: shown(one.main) for one in numbering.sections if one.main},
        "supplementary": {
            one.name: shown(one.supplementary) for one in numbering.sections if one.supplementary
        },
        "study": analysis.study,
        "uses": analysis.uses,
        "simulation_warning": simulation_warning(analysis),
        "computed_at": analysis.first.facts.read_at,
        "summary": report.summary,
        "titles": titles_of(analysis.uses),
        "metrics": point_labels(analysis.uses.noun),
        "embedded": embedded(folder),
        "galleries": [
            (readers.condition, data_url(legend(readers).png(), "image/png"), cards)
            for readers, cards in galleries
        ],
        "timelines": [
            _timelines(one, report)
            for one in analysis.conditions
            if analysis.uses.clips and analysis.uses.points
        ],
        "styles": styles(),
    }
    (folder / "report.html").write_text(render_to_string("report/report.html", context), "utf-8")
