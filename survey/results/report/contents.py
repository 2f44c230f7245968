"""The pages of results: what each holds, and which studies have it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from survey.results import by_condition
from survey.results.models import Layer
from survey.results.report import (
    calibration,
    diagnoses,
    fatigue,
    fields,
    lesions,
    methods,
    mistakes,
    model_pairs,
    model_tables,
    participation,
    performance,
    questions,
    ratings,
    reactions,
    reader_agreement,
    sensitivity,
    significance,
    subgroups,
    timing,
)
from survey.results.report.answer import page as answer
from survey.results.report.blocks import Block
from survey.results.report.flow import figure as flow
from survey.results.report.paired import page as paired
from survey.results.report.prose import answers, comparisons, detection, readers
from survey.results.study_analysis import StudyAnalysis
from survey.results.uses import Uses

Builder = Callable[[StudyAnalysis], Sequence[Block]]


class Page(NamedTuple):
    """A page without `blocks` is only in the admin. `layer` is the last that it shows anything of.

    `quick` makes those of its blocks that need no test, interval or figure, and so belong to the first layer.
    `methods` gives its sentences of the methods paragraph, and `results` its paragraphs of the Word file's results
    text, which may `cite` blocks. `main` has the keys of its main tables and figures: the rest are supplementary.
    """

    title: str
    blocks: Builder | None
    applies: Callable[[Uses], bool] = lambda uses: True
    layer: Layer = Layer.FILES
    quick: Builder | None = None
    methods: Callable[[StudyAnalysis], Iterable[str]] | None = None
    results: Callable[[StudyAnalysis], Iterable[str]] | None = None
    main: tuple[str, ...] = ()


def _has_points(uses: Uses) -> bool:
    return uses.points


def _methods(study: StudyAnalysis) -> list[Block]:
    pages = pages_of(study.uses).values()
    return methods.blocks(study, [one for page in pages if page.methods for one in page.methods(study)])


_participation = by_condition.blocks(participation.blocks)

# The admin's path through the results. A step opens on the first of its pages that a study has, and the others
# are its detail. A page's name is also that of its address.
STEPS = {
    "Answer": {"answer": Page("Answer", answer.blocks, quick=answer.quick, main=("figure-answer",))},
    "Who took part": {
        "participation": Page(
            "Participation",
            lambda study: [flow.block(study), *_participation(study)],
            quick=_participation,
            main=("figure-flow", "Table 2"),
            results=readers.participation,
        ),
        "questions": Page("Questions", questions.blocks, lambda uses: uses.questionnaire, Layer.STATISTICS),
        "timing": Page("Time and clicks", by_condition.blocks(timing.blocks), methods=fatigue.sentences),
        "calibration": Page(
            "Calibration",
            lambda study: calibration.blocks(study.first),
            _has_points,
            results=readers.calibration,
        ),
    },
    "Findings": {
        "conditions": Page(
            "Conditions",
            paired.blocks,
            lambda uses: uses.conditions,
            methods=paired.sentences,
            main=("Primary endpoints", "figure-reader-changes"),
            results=comparisons.conditions,
        ),
        "baseline": Page(
            "Baseline",
            by_condition.blocks(performance.blocks),
            _has_points,
            quick=by_condition.blocks(performance.mean_tables),
            main=("Table 3", "figure-2-distributions"),
            results=detection.performance,
        ),
        "reactions": Page(
            "Reaction time",
            reactions.blocks,
            lambda uses: uses.clips and uses.points,
            methods=reactions.sentences,
            main=("Reaction times", "figure-reaction-times"),
            results=detection.reactions,
        ),
        "lesions": Page(
            "By lesion",
            by_condition.blocks(lesions.blocks),
            lambda uses: uses.clips and uses.points,
            Layer.STATISTICS,
            results=detection.lesions,
        ),
        "ratings": Page(
            "Ratings",
            ratings.blocks,
            lambda uses: uses.ratings,
            methods=ratings.sentences,
            main=("Area table", "figure-roc"),
            results=answers.ratings,
        ),
        "diagnoses": Page(
            "Diagnoses",
            diagnoses.blocks,
            lambda uses: uses.diagnoses,
            Layer.STATISTICS,
            methods=diagnoses.sentences,
            main=("Diagnosis table", "Threshold"),
            results=answers.diagnoses,
        ),
        "comparisons": Page(
            "Comparisons",
            by_condition.blocks(significance.blocks),
            layer=Layer.STATISTICS,
            results=comparisons.groups,
        ),
        "subgroups": Page(
            "Subgroups",
            subgroups.blocks,
            layer=Layer.STATISTICS,
            methods=subgroups.sentences,
            results=subgroups.results,
        ),
        "agreement": Page(
            "Agreement",
            reader_agreement.blocks,
            layer=Layer.STATISTICS,
            methods=reader_agreement.sentences,
            results=reader_agreement.results,
        ),
        "by_field": Page(
            "By field", by_condition.blocks(fields.blocks), lambda uses: uses.fields, Layer.STATISTICS
        ),
        "mistakes": Page(
            "False positives",
            by_condition.blocks(mistakes.blocks),
            _has_points,
            Layer.STATISTICS,
            results=detection.mistakes,
        ),
        "gallery": Page("Heat maps", None, _has_points, Layer.STATISTICS),
        "sensitivity": Page(sensitivity.TITLE, by_condition.blocks(sensitivity.blocks), _has_points),
    },
    "Models": {
        "models": Page(
            "Models",
            lambda study: [*model_tables.model_blocks(study.first), *model_pairs.blocks(study)],
            lambda uses: uses.masks or uses.prompts,
            main=("Verdicts", "figure-8-forest"),
            methods=model_pairs.sentences,
            results=lambda study: [*comparisons.models(study), *model_pairs.results(study)],
        ),
    },
    "Write up": {
        "downloads": Page("Downloads", None),
        "methods": Page("Methods", _methods, layer=Layer.STATISTICS, results=readers.conduct),
        "planning": Page(
            "Planning",
            None,
            lambda uses: uses.conditions or (uses.points and not uses.clips),
            Layer.STATISTICS,
        ),
    },
}
PAGES = {name: page for pages in STEPS.values() for name, page in pages.items()}


def pages_of(uses: Uses) -> dict[str, Page]:
    return {name: page for name, page in PAGES.items() if page.applies(uses)}


def titles_of(uses: Uses) -> dict[str, str]:
    # Aided or taught readers are no baseline, and conditions are compared too.
    others = {"baseline": "Detection", "comparisons": "Between groups"} if uses.conditions else {}
    if uses.clips:
        others["gallery"] = "Replay"
    if uses.clips or not uses.points:
        others["timing"] = "Fatigue" if uses.clips else "Time"
    return {name: others.get(name, page.title) for name, page in pages_of(uses).items()}


def steps_of(uses: Uses) -> dict[str, dict[str, str]]:
    """Each step that the study has, with the titles of its pages by name."""
    titles = titles_of(uses)
    steps = {step: {name: titles[name] for name in pages if name in titles} for step, pages in STEPS.items()}
    return {step: pages for step, pages in steps.items() if pages}
