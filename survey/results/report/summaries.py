"""What the admin's pages and the API show of an analysis, as JSON."""

from dataclasses import asdict
from typing import Any

from scoring.errors import InputError
from scoring.planning import plan
from survey.results.analysis import Analysis
from survey.results.exports import sheets
from survey.results.exports.writers import for_json
from survey.results.report import methods, participation, performance, reference_standard
from survey.results.report.blocks import Block

Pages = dict[str, list[Block]]

# The parts of the report that need no test, interval or figure.
SCORE_PAGES = {"participation": participation.blocks, "baseline": performance.mean_tables}


def score_summary(analysis: Analysis) -> dict[str, Any]:
    """The first layer. The rows of the table `readers` are stored with the scores."""
    pages = {name: build(analysis) for name, build in SCORE_PAGES.items()}
    tables = {"groups": for_json(sheets.groups(analysis)), "readers": [next(sheets.readers(analysis))]}
    return _summary(analysis, pages) | {"tables": tables}


def full_summary(analysis: Analysis, pages: Pages) -> dict[str, Any]:
    """The second and third layers, which hold every page of the report."""
    return _summary(analysis, pages) | {
        "plan": _plan(analysis),
        "spots": [
            {
                "frame": analysis.facts.frames[one.column].id,
                "column": one.column,
                "models": one.models,
                **asdict(one.spot),
            }
            for one in analysis.spots
        ],
        "tables": {
            "comparisons": for_json(sheets.comparisons(analysis)),
            "models": for_json(sheets.models(analysis)),
        },
    }


def _summary(analysis: Analysis, pages: Pages) -> dict[str, Any]:
    return {
        "basis": _basis(analysis),
        "flow": participation.flow(analysis),
        "pages": {
            name: [block.for_page() | {"key": getattr(block, "key", block.title)} for block in page]
            for name, page in pages.items()
        },
    }


def _basis(analysis: Analysis) -> str:
    """The rules and readers that every page rests on."""
    n, frames, study = participation.flow(analysis), analysis.facts.frame_set, analysis.facts.study
    source = methods.tolerance_source(analysis)
    simulated = sum(reading.participant.source == "simulated" for reading in analysis.facts.readings)
    left_out = ", ".join(f"{name} {n[name]}" for name in ("partial", "outlier", "excluded"))
    demo = f"The frames are synthetic, and {simulated} of the {n['started']} readings simulated. "
    clear = (frames.lesions == 0).sum()
    return (demo if study.synthetic else "") + (
        f"Readers analysed: {n['included']} (left out: {left_out}). "
        f"Frames: {len(frames.lesions)}, of which {clear} lesion-free; lesions: {frames.lesions.sum()}. "
        f"{reference_standard.boxes_sentence(analysis.facts.frames)}"
        f'Grouped by: "{analysis.facts.question}" '
        f"{methods.limits(analysis)} "
        f"A point finds its nearest lesion if it is within the device's click error, taken from {source}."
    )


def _plan(analysis: Analysis) -> dict[str, Any] | str:
    """The reference group's variance components, or why there are none."""
    try:
        return asdict(plan(analysis.facts.frame_set, analysis.panels[analysis.reference_group]))
    except InputError as error:
        return str(error)
