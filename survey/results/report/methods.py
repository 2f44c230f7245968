"""A methods paragraph with the study's own settings and counts, and the rates that CHERRIES asks for."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from scoring.rules.calibration import DEVICES
from scoring.rules.flags import MIN_LESIONS_UNMARKED, TOO_FAST_SECONDS
from scoring.rules.metrics import percent
from scoring.rules.outliers import FENCE, MIN_GROUP_FOR_OUTLIERS
from scoring.rules.tolerance import CARELESS_RATIO, card_size
from scoring.stats.permutation import RESAMPLES
from survey.results.analysis import Analysis
from survey.results.number_words import number_in_words
from survey.results.protocol import imported, time_limit
from survey.results.report import reference_standard
from survey.results.report.blocks import Block, Cell, TableBlock, TextBlock, worded
from survey.results.report.participation import flow, seen_twice
from survey.results.report.verdicts import methods_sentence
from survey.site.text import plural


def blocks(analysis: Analysis) -> list[Block]:
    paragraph = " ".join([*_materials(analysis), *_readers(analysis), *_rules(analysis)])
    return [
        TextBlock("Methods paragraph", paragraph, "Add how you recruited, and your ethics approval."),
        *reference_standard.blocks(analysis),
        _rates(analysis),
    ]


def tolerance_source(analysis: Analysis) -> str:
    """A phrase that names the source of the study's tolerances, and counts the calibration runs left out."""
    facts, tolerances = analysis.facts, analysis.tolerances
    sizes = sorted({card_size(frame.width) for frame in facts.frames})
    own = {
        device: [size for size in sizes if tolerances.errors[device, size].source == "study"]
        for device in DEVICES
    }
    named = [
        device if measured == sizes else f"{device} at {measured[0][0]}×{measured[0][1]}"
        for device, measured in own.items()
        if measured
    ]
    source = "this study's calibration" if named else "Table 1 of the ClinExpPICCOLO paper"
    if named and named != list(DEVICES):
        source += f" for {', '.join(named)}, and otherwise from the ClinExpPICCOLO paper"
    careless = sum(not set(sizes).isdisjoint(tolerances.careless(run)) for run in facts.runs)
    dropped = [
        *(
            [f"{careless} left out for an error over {CARELESS_RATIO} times the median run's"]
            if careless
            else []
        ),
        *([f"{len(facts.excluded_runs)} excluded"] if facts.excluded_runs else []),
    ]
    runs = plural(len(facts.runs) + len(facts.excluded_runs), "calibration run")
    return f"{source} (of {runs}, {' and '.join(dropped)})" if dropped else source


def limits(analysis: Analysis) -> str:
    """A sentence on the time and points allowed per frame. It claims no time limit that readings exceeded."""
    condition = analysis.facts.condition
    points = plural(condition.max_points, "point")
    if time_limit(analysis):
        return f"Limits per frame: {condition.seconds} s and {points}."
    anyone_here = (analysis.complete & ~imported(analysis)).any()
    here = f" Readers who took part here had {condition.seconds} s." if anyone_here else ""
    return f"Limit per frame: {points}.{here} {_imported_times(analysis)}"


def _imported_times(analysis: Analysis) -> str:
    seconds = analysis.facts.seconds[imported(analysis)]
    if np.isnan(seconds).all():
        return "The imported readings hold no times."
    partly = ", where it is known," if np.isnan(seconds).any() else ""
    return f"In the imported readings, the longest time on a frame{partly} was {np.nanmax(seconds):.1f} s."


def _materials(analysis: Analysis) -> Iterator[str]:
    study, condition, frames = analysis.facts.study, analysis.facts.condition, analysis.facts.frame_set
    sources = Counter(reading.participant.source for reading in analysis.facts.readings)
    points = plural(condition.max_points, "point")
    if study.synthetic:
        yield "This is a demonstration, with synthetic frames and simulated readers."
    origin, spread = ", whose cases were not given", ""
    if frames.cases_known:
        origin = f" from {plural(frames.cases, 'case')}"
        spread = f" (in {plural(frames.lesion_cases, 'case')})"
    yield (
        f"The study comprised {plural(len(frames.lesions), 'frame')}{origin}: "
        f"{(frames.lesions > 0).sum()} showed {plural(int(frames.lesions.sum()), 'lesion')}{spread}, "
        f"and {(frames.lesions == 0).sum()} showed none."
    )
    yield from reference_standard.sentences(analysis)
    if sources["live"]:
        who = f"Readers who started here (n = {sources['live']})" if sources["imported"] else "Readers"
        yield (
            f"{who} used their own device and a web browser (Polypspot). After consent, practice and a "
            "calibration of click error, the frames were shown in an order drawn at random for each reader, for up "
            f"to {condition.seconds} s a frame. Readers left up to {points} on each, without feedback."
        )
    if n := sources["imported"]:
        yield f"Readings collected elsewhere were imported (n = {n}), counting the last {points} on a frame."
    if imported(analysis).any():
        yield _imported_times(analysis)


def _exclusions(analysis: Analysis) -> Iterator[str]:
    readings = analysis.facts.readings
    by_rule = sum(bool(reading.reason) and not reading.participant.exclusion for reading in readings)
    put_back = sum(reading.participant.reinstated and not reading.reason for reading in readings)
    rule = f"a median time on a frame under {TOO_FAST_SECONDS:g} s"
    if analysis.facts.frame_set.lesions.sum() >= MIN_LESIONS_UNMARKED:
        rule += ", or with no point at all,"
    kept = f"; the researchers kept {put_back} more" if put_back else ""
    yield f"Finished readings with {rule} were excluded (n = {by_rule}{kept})."
    if by_hand := sum(bool(reading.participant.exclusion) for reading in readings):
        yield f"The researchers excluded {plural(by_hand, 'reading')} for other reasons."


def _readers(analysis: Analysis) -> Iterator[str]:
    n = flow(analysis)
    lost = f"Of {plural(n['started'], 'reader')} who started, {n['partial']} did not finish"
    if n["withdrawn"]:
        lost += f"; {n['withdrawn']} more withdrew"
    yield f"{lost}."
    yield from _exclusions(analysis)
    yield f'Readers were grouped by the question "{analysis.facts.question}"'
    sizes = "; ".join(f"{name}: {members.sum()}" for name, members in analysis.groups.items())
    yield (
        f"Within groups of {number_in_words(MIN_GROUP_FOR_OUTLIERS)} or more, those whose TP, TN, FP or FN lay over "
        f"{FENCE:g} interquartile ranges beyond the quartiles were removed as outliers (n = {n['outlier']}), "
        f"leaving {n['included']} ({sizes})."
    )
    if (twice := seen_twice(analysis)).any():
        yield (
            f"After a change of device, {plural(int(twice.any(1).sum()), 'reader')} saw or may have seen "
            f"{plural(int(twice.sum()), 'frame')} twice; the answer that arrived first was scored."
        )


def _rules(analysis: Analysis) -> Iterator[str]:
    yield (
        "A point found its nearest lesion if it lay on it or within the device's mean click error, taken from "
        f"{tolerance_source(analysis)}. A lesion found was a true positive (TP) and one not found a false negative "
        "(FN); a point that found no lesion was a false positive (FP), and a lesion-free frame without a point a true "
        "negative (TN). Metrics were computed per reader and averaged."
    )
    yield methods_sentence(analysis.facts.frame_set)
    yield (
        f"Groups were compared by two-sided permutation tests ({RESAMPLES:,} resamples), with Holm's adjustment "
        "over pairs."
    )
    if analysis.models:
        known = analysis.facts.frame_set.cases_known
        scope = "separately on these frames and on new cases" if known else "on these frames"
        yield (
            "Models were scored by the same rule without tolerance, taking the centre of each predicted region or box. "
            f"A model was non-inferior to the group {analysis.reference_group} if the intervals for its "
            f"differences in both sensitivity and specificity lay above −{analysis.facts.study.margin:g} percentage "
            f"points, judged {scope}."
        )
        yield from (
            f"{one.model.name}: {how}" for one in analysis.models if (how := one.model.network_methods)
        )


def _rates(analysis: Analysis) -> TableBlock:
    facts = analysis.facts
    live = np.array([reading.participant.source == "live" for reading in facts.readings], bool)
    kept = np.array([not reading.reason for reading in facts.readings], bool)
    personal = facts.started_personally
    withdrew = f". Not complete includes {facts.withdrawn} who withdrew" if facts.withdrawn else ""

    def row(name: str, part: int, whole: int, meaning: str) -> list[object]:
        rate = float(percent(part, whole))
        return [name, meaning, part, whole, Cell(rate, worded(rate, 1))]

    rows = [
        row("Participation", personal, facts.invited, "Agreed to take part, of the personal links made"),
        row(
            "Completion",
            int((analysis.complete & live).sum()),
            int((kept & live).sum()) + facts.withdrawn,
            f"Complete, of those who agreed here and are not excluded{withdrew}",
        ),
    ]
    if not live.all():
        kind = "simulated" if facts.study.synthetic else "imported"
        rows.append(
            row(
                f"Completion, {kind}",
                int((analysis.complete & ~live).sum()),
                int((kept & ~live).sum()),
                "Complete, of the readings added and not excluded",
            )
        )
    note = (
        "CHERRIES divides participation by unique visitors. Visits are not tracked here, as no address or cookie is "
        "kept and mail scanners open links, so there is no view rate, and no participation rate for open links. A "
        "personal link allows one reading; an open link cannot stop a person from taking part twice."
    )
    return TableBlock(
        "Response rates",
        "Response rates (CHERRIES)",
        ("Rate", "Meaning", "Readers", "Of", "%"),
        rows,
        note,
        2,
    )
