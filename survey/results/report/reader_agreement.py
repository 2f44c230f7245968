"""The page on agreement between readers."""

from collections.abc import Iterator
from functools import partial

from scoring.stats.bootstrap import DRAWS
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results import by_condition
from survey.results.analysis import Analysis
from survey.results.report.answer_tables import group_label, shown_groups
from survey.results.report.blocks import Block, Cell, TableBlock
from survey.results.report.citations import cite
from survey.results.report.paired.words import listed
from survey.results.report.prose.phrases import each_condition, reasons, with_intervals
from survey.results.report.verdicts import interval_cell
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural, reworded

KEY = "Reader agreement"
# Each kind of answer in a table, and in a sentence.
ANSWERS = {
    "found": ("Lesion found or missed", "whether a lesion was found"),
    "marked": ("Frame marked or not", "whether a frame was marked"),
    "rating": ("Rating of a frame", "a frame's rating"),
    "diagnosis": ("Diagnosis", "the diagnosis"),
}
NAMES = {"percent": "Agreement, %", "kappa": "Fleiss' kappa", "ac1": "Gwet's AC1"}
WEIGHTED_NAMES = {"percent": "Weighted agreement, %", "kappa": "Weighted kappa", "ac1": "Gwet's AC2"}
NOTE = (
    "Agreement is how often two readers gave the same answer, right or wrong. Kappa and AC1 allow for chance: 1 is "
    "complete agreement, and 0 is chance. Where nearly every answer is the same, as when almost all lesions are "
    f"found, kappa can be low although readers mostly agree, and AC1 is not. Intervals are {CONFIDENCE_LEVEL}."
)
WEIGHTS = "Ratings were compared with quadratic weights (Gwet's AC2), so near ones agree in part."


def blocks(study: StudyAnalysis) -> list[Block]:
    return by_condition.blocks(partial(_table, study))(study)


def sentences(study: StudyAnalysis) -> Iterator[str]:
    found = [
        (answer, percent)
        for own in study.reader_agreement.values()
        for answer, groups in own.items()
        if (percent := groups[None].coefficients["percent"]).estimate is not None
    ]
    if not (answers := dict.fromkeys(answer for answer, _ in found)):
        return
    on_cases = (
        f" On new cases, a Bayesian bootstrap over cases ({DRAWS:,} draws) adds one case of complete or of least "
        "agreement."
    )
    intervals = (
        f" The {CONFIDENCE_LEVEL} intervals of agreement use a jackknife over readers, with one added extreme reader "
        f"on these frames.{on_cases * study.first.facts.frame_set.cases_known}"
    )
    yield reworded(
        f"Agreement between readers on {listed([ANSWERS[answer][1] for answer in answers])} was measured by "
        f"percent agreement, Fleiss' kappa and Gwet's AC1.{f' {WEIGHTS}' * ('rating' in answers)}"
        + intervals
        * any(percent.bounds(on_set=True) for _, percent in found),
        study.uses.noun,
    )


def results(study: StudyAnalysis) -> Iterator[str]:
    return each_condition(study, partial(_results, study))


def _results(study: StudyAnalysis, analysis: Analysis) -> Iterator[str]:
    condition, noun = analysis.facts.condition.name, study.uses.noun
    cited = cite(KEY, condition=condition)
    for answer, groups in study.reader_agreement[condition].items():
        percent, kappa, gwet = groups[None].coefficients.values()
        if percent.estimate is None:
            continue
        weighted, name = ("weighted ", "AC2") if answer == "rating" else ("", "AC1")
        yield (
            f"On {reworded(ANSWERS[answer][1], noun)}, {weighted}agreement among {groups[None].n} readers was "
            f"{with_intervals(percent, noun)}, {weighted}kappa {with_intervals(kappa, noun, '', 2)} and {name} "
            f"{with_intervals(gwet, noun, '', 2)}{cited}."
        )
        cited = ""


def _table(study: StudyAnalysis, analysis: Analysis) -> list[Block]:
    answers, noun = study.reader_agreement[analysis.facts.condition.name], study.uses.noun
    groups, rows = shown_groups(group for own in answers.values() for group in own), []
    for answer, own in answers.items():
        label = reworded(ANSWERS[answer][0], noun)
        size = plural(own[None].items, "lesion" if answer == "found" else noun)
        for metric, name in (WEIGHTED_NAMES if answer == "rating" else NAMES).items():
            is_first = metric == "percent"
            cells = (
                interval_cell(own[group].coefficients[metric], 1 if is_first else 2, noun) for group in groups
            )
            rows.append([label, Cell(name, below=size * is_first), *cells])
    sizes = {group: max(own[group].n for own in answers.values()) for group in groups}
    header = ("Answer", "Measure", *(f"{group_label(group)} (n = {n})" for group, n in sizes.items()))
    whys = reasons(
        one.why for own in answers.values() for group in groups for one in own[group].coefficients.values()
    )
    note = " ".join(filter(None, [NOTE, WEIGHTS * ("rating" in answers), whys]))
    return [
        TableBlock(
            KEY,
            "Agreement between readers",
            header,
            rows,
            note,
            2,
            "This appears once a reading is complete.",
        )
    ]
