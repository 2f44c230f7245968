"""What the admin's pages and the API show of an analysis, as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from scoring.errors import InputError
from scoring.paired_planning import PairedPlan
from scoring.planning import plan
from scoring.stats.differences import PairedMetric
from survey.results.exports.catalogue import EXPORTS, exports_of
from survey.results.exports.writers import for_json
from survey.results.models import Layer
from survey.results.report import participation
from survey.results.report.basis import basis
from survey.results.report.blocks import Block
from survey.results.report.contents import pages_of
from survey.results.report.numbering import without_numbers
from survey.results.study_analysis import StudyAnalysis

Pages = Mapping[str, Sequence[Block]]


def score_summary(analysis: StudyAnalysis) -> dict[str, Any]:
    """The first layer. The rows of the table `readers` are stored with the scores."""
    listed = pages_of(analysis.uses)
    pages = {name: page.quick(analysis.for_pages) for name, page in listed.items() if page.quick}
    tables = {
        "groups": for_json(EXPORTS["groups"].rows(analysis)),
        "readers": [next(EXPORTS["readers"].rows(analysis))],
    }
    return _summary(analysis, pages) | {"tables": tables}


def full_summary(analysis: StudyAnalysis, pages: Pages) -> dict[str, Any]:
    """The second and third layers, which hold every page of the report."""
    return _summary(analysis, pages) | {
        "plan": _plan(analysis) if "planning" in pages_of(analysis.uses) else "",
        "spots": [
            {
                "condition": own.facts.condition.name,
                "frame": own.facts.frames[one.column].id,
                "column": one.column,
                "models": one.models,
                **asdict(one.spot),
            }
            for own in analysis.conditions
            if analysis.uses.points
            for one in own.spots
        ],
        "tables": {
            name: for_json(export.rows(analysis))
            for name, export in exports_of(analysis.uses).items()
            if export.api == Layer.STATISTICS
        },
    }


def _summary(analysis: StudyAnalysis, pages: Pages) -> dict[str, Any]:
    blocks = [block for page in pages.values() for block in page]
    return {
        "basis": basis(analysis.for_pages),
        "flow": participation.study_flow(analysis),
        "conditions": {
            one.facts.condition.name: participation.flow(one)
            for one in analysis.conditions
            if analysis.is_paired
        },
        "rated": analysis.uses.ratings,
        "pages": {
            name: [
                without_numbers(block, blocks).for_page()
                | {"key": getattr(block, "key", block.title), "condition": block.condition}
                for block in page
            ]
            for name, page in pages.items()
        },
    }


def _plan(analysis: StudyAnalysis) -> dict[str, Any] | str:
    """The reference group's variance components, or why there are none. With two conditions, by endpoint."""
    if analysis.is_paired:
        comparison = analysis.comparison
        return {name: _paired_plan(comparison.metrics[name]) for name in comparison.primary}
    first = analysis.first
    try:
        return asdict(plan(first.facts.frame_set, first.panels[first.reference_group]))
    except InputError as error:
        return str(error)


def _paired_plan(metric: PairedMetric) -> dict[str, Any] | str:
    try:
        return asdict(PairedPlan.of(metric))
    except InputError as error:
        return str(error)
