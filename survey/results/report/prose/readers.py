"""Who took part, and how precisely they clicked."""

from collections.abc import Iterator

from scoring.rules.metrics import percent
from survey.results.analysis import Analysis
from survey.results.exports import calibration as calibration_rows
from survey.results.exports.sheets import records
from survey.results.group_comparisons import Members
from survey.results.report.blocks import worded
from survey.results.report.citations import cite
from survey.results.report.paired.words import listed
from survey.results.report.participation import losses, not_started, study_flow
from survey.results.report.prose.phrases import MOST_LISTED, each_condition, span
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural


def participation(study: StudyAnalysis) -> Iterator[str]:
    n = study_flow(study)
    if not n["started"]:
        yield f"No reader has started, so there are no results yet{cite('figure-flow', 'Flow', 'Table 2')}."
        return
    both = " in both conditions" * study.is_paired
    left_out = losses(n, study.is_paired, "removed as ")
    count = "all" if n["included"] > 1 and not left_out else n["included"] or "none"
    analysed = f"{count} {'was' if n['included'] < 2 else 'were'} analysed{both}"
    yield (
        f"Of {plural(n['started'], 'reader')} who started, {listed([*left_out, analysed])}"
        f"{cite('figure-flow', 'Flow', 'Exclusions')}."
        + (f" Besides these, {others}." if (others := not_started(n)) else "")
    )
    yield from each_condition(study, _who)


def _who(analysis: Analysis) -> Iterator[str]:
    complete, total = analysis.complete, int(analysis.complete.sum())

    def shares(levels: Members, words: str) -> str:
        counts = {name: n for name, members in levels.items() if (n := int((members & complete).sum()))}
        if len(counts) > MOST_LISTED:
            return f"{len(counts)} groups of {span(min(counts.values()), max(counts.values()))} readers"
        return listed(
            [f"{n} ({worded(float(percent(n, total)), 1)}%) {words} {name}" for name, n in counts.items()]
        )

    condition, with_outliers = analysis.facts.condition.name, total > analysis.included.sum()
    yield (
        f"The {plural(total, 'complete reading')}{', outliers included,' * bool(with_outliers)} "
        f"comprised, by {analysis.factor.lower()}, {shares(analysis.all_groups, 'in the group')}"
        f"{cite('Table 2', condition=condition)}."
    )
    if devices := shares(analysis.all_devices, "on a"):
        yield f"By device, they comprised {devices}."


def calibration(study: StudyAnalysis) -> Iterator[str]:
    rows = records(calibration_rows.errors(study.first))
    own = [row["used"] for row in rows if row["source"] == "study"]
    cited = cite("Table 1", "figure-1-calibration")
    if not study.study.calibrates:
        yield f"Calibration was turned off, so the ClinExpPICCOLO paper's click errors were used{cite('Table 1')}."
        return
    if not own:
        yield f"There were too few calibration runs, so the ClinExpPICCOLO paper's click errors were used{cited}."
        return
    rest = " For the other devices, the ClinExpPICCOLO paper's were used." * (len(own) < len(rows))
    yield (
        f"The mean click error that was measured ranged from {worded(min(own))} to {worded(max(own))} pixels, by "
        f"device and picture size{cited}.{rest}"
    )


def conduct(study: StudyAnalysis) -> Iterator[str]:
    yield f"Participation and completion rates were adapted from the CHERRIES checklist{cite('Response rates')}."
