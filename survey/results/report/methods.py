"""A methods paragraph with the study's own settings and counts, and the rates that CHERRIES asks for."""

from collections import Counter
from collections.abc import Iterator

from scoring.calibration import DEVICES, HD
from scoring.metrics import percent
from scoring.permutation import RESAMPLES
from survey.results.analysis import Analysis
from survey.results.report.blocks import Block, Cell, Table, Text, worded
from survey.results.report.participation import flow
from survey.studies.lifecycle import counted


def blocks(analysis: Analysis) -> list[Block]:
    paragraph = " ".join([*_materials(analysis), *_readers(analysis), *_rules(analysis)])
    return [
        Text("Methods paragraph", paragraph, "Add how you recruited, and your ethics approval."),
        _rates(analysis),
    ]


def tolerance_source(analysis: Analysis) -> str:
    own = [device for device in DEVICES if analysis.tolerances.errors[device, HD].source == "study"]
    if not own:
        return "Table 1 of the ClinExpPICCOLO paper"
    partly = (
        f" for {', '.join(own)}, and otherwise from the ClinExpPICCOLO paper"
        if len(own) < len(DEVICES)
        else ""
    )
    return f"this study's calibration{partly}"


def _materials(analysis: Analysis) -> Iterator[str]:
    study, frames = analysis.facts.study, analysis.facts.frame_set
    sources = Counter(reading.source for reading in analysis.facts.readings)
    points = counted(study.max_points, "point")
    if study.synthetic:
        yield "This is a demonstration, with synthetic frames and simulated readers."
    yield (
        f"The study comprised {counted(len(frames.lesions), 'frame')} from {counted(frames.cases, 'case')}: "
        f"{(frames.lesions > 0).sum()} showed {counted(int(frames.lesions.sum()), 'lesion')} "
        f"(in {counted(frames.lesion_cases, 'case')}), and {(frames.lesions == 0).sum()} showed none."
    )
    if sources["live"]:
        yield (
            "Readers used their own device and a web browser (Polypspot). After consent, practice and a "
            "calibration of click error, they saw the frames in an order drawn at random for each, for up to "
            f"{study.seconds} s a frame, and left up to {points} on each, without feedback."
        )
    if n := sources["imported"]:
        yield f"Readings collected elsewhere were imported (n = {n}), counting the last {points} on a frame."


def _readers(analysis: Analysis) -> Iterator[str]:
    n = flow(analysis)
    lost = f"Of {counted(n['started'], 'reader')} who started, {n['partial']} did not finish"
    if n["excluded"]:
        lost += f" and {n['excluded']} {'was' if n['excluded'] == 1 else 'were'} excluded by the researchers"
    if n["withdrawn"]:
        lost += f"; {n['withdrawn']} more withdrew"
    yield f"{lost}."
    yield f'Readers were grouped by the question "{analysis.facts.question}"'
    sizes = "; ".join(f"{name}: {members.sum()}" for name, members in analysis.groups.items())
    yield (
        "Within groups of five or more, those whose TP, TN, FP or FN lay over 1.5 interquartile ranges beyond the "
        f"quartiles were removed as outliers (n = {n['outlier']}), leaving {n['included']} ({sizes})."
    )


def _rules(analysis: Analysis) -> Iterator[str]:
    yield (
        "A point found its nearest lesion if it lay on it or within the device's mean click error, taken from "
        f"{tolerance_source(analysis)}. A lesion found was a true positive (TP) and one not found a false negative "
        "(FN); a point that found no lesion was a false positive (FP), and a lesion-free frame without a point a true "
        "negative (TN). Metrics were computed per reader and averaged. Their 95% intervals allow for readers and "
        "cases, by the Obuchowski-Rockette method with a jackknife over cases, widened for few cases (Satterthwaite "
        "degrees of freedom, jackknife bias and Wilson-type bounds). Groups "
        f"were compared by two-sided permutation tests ({RESAMPLES:,} resamples), with Holm's adjustment over pairs."
    )
    if analysis.models:
        yield (
            "Models were scored by the same rule without tolerance, taking the centre of each predicted region or box. "
            f"A model was non-inferior to the group {analysis.reference} if the intervals for its differences in both "
            f"sensitivity and specificity lay above −{analysis.facts.study.margin:g} percentage points."
        )


def _rates(analysis: Analysis) -> Table:
    facts = analysis.facts
    live = [row for row, reading in enumerate(facts.readings) if reading.source == "live"]
    personal = facts.started_personally

    def row(name: str, part: int, whole: int, meaning: str) -> list[object]:
        rate = float(percent(part, whole))
        return [name, meaning, part, whole, Cell(rate, worded(rate, 1))]

    rows = [
        row("Participation", personal, facts.invited, "Agreed to take part, of the personal links made"),
        row(
            "Completion",
            int(facts.shown[live].all(1).sum()),
            len(live) + facts.withdrawn,
            "Answered the last frame, of those who agreed here",
        ),
    ]
    if outside := sorted(set(range(len(facts.readings))) - set(live)):
        kind = "simulated" if facts.study.synthetic else "imported"
        rows.append(
            row(
                f"Completion, {kind}",
                int(facts.shown[outside].all(1).sum()),
                len(outside),
                "Answered every frame, of the readings added",
            )
        )
    note = (
        "CHERRIES divides participation by unique visitors. Visits are not tracked here, as no address or cookie is "
        "kept and mail scanners open links, so there is no view rate, and no participation rate for open links. A "
        "personal link allows one reading; an open link cannot stop a person from taking part twice."
    )
    return Table(
        "Response rates",
        "Response rates (CHERRIES)",
        ("Rate", "Meaning", "Readers", "Of", "%"),
        rows,
        note,
        2,
    )
