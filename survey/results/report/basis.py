"""The line that says which rules and readers every page rests on."""

import numpy as np

from scoring.rules.calibration import DEVICES
from scoring.rules.tolerance import CARELESS_RATIO, card_size
from survey.readings.exclusions import counted_as
from survey.results.analysis import Analysis
from survey.results.protocol import imported, time_limit
from survey.results.report import procedure, reference_standard
from survey.results.report.clip_rules import MERGED, MOMENT
from survey.results.report.participation import flow, study_flow
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural

PAPERS_ERRORS = "Table 1 of the ClinExpPICCOLO paper"


def basis(study: StudyAnalysis) -> str:
    first, uses = study.first, study.uses
    people, lesions = study.participants.values(), first.facts.frame_set.lesions
    simulated = study.simulated
    demo = f"The {uses.noun}s are synthetic, and {simulated} of the {len(people)} {counted_as(study.study)}s simulated."
    counted = f"{uses.noun.title()}s: {len(lesions)}"
    if uses.clips:
        counted += f" ({first.facts.frame_set.seconds.sum():.0f} s in all)"
    frames = f"{counted}."
    if uses.masks:
        frames = (
            f"{counted}, of which {(lesions == 0).sum()} lesion-free; lesions: {lesions.sum()}. "
            f"{reference_standard.boxes_sentence(first.facts.frames, uses.noun)}"
            f"{reference_standard.interpolation_sentence(first.facts.frames)}"
        ).strip()
    sentences = [
        demo if study.study.synthetic else simulation_warning(study),
        *procedure.in_brief(study),
        _readers(study),
        frames,
        f'Grouped by: "{first.facts.question}"',
        _limits(study),
    ]
    if uses.points:
        moment = f" {MOMENT}," * uses.clips
        sentences.append(
            f"A point finds its nearest lesion{moment} if it is within the device's click error, taken from "
            f"{tolerance_source(first)}."
        )
        sentences += [f"Any other point is a false alarm, unless it comes {MERGED}."] * uses.clips
    return " ".join(filter(None, sentences))


def simulation_warning(study: StudyAnalysis) -> str:
    readers = f"{study.simulated} of {plural(len(study.participants), 'reader')} simulated."
    if study.study.synthetic:
        return f"Demonstration: synthetic {study.uses.noun}s, and {readers}"
    return f"Simulated data: {readers}" if study.simulated else ""


def _readers(study: StudyAnalysis) -> str:
    n = study_flow(study)
    stages = ["partial", *(["outlier"] if study.first.facts.removes_outliers else []), "excluded"]
    left_out = ", ".join(f"{name} {n[name]}" for name in stages)
    if not study.is_paired:
        return f"Readers analysed: {n['included']} (left out: {left_out})."
    each = "; ".join(f"{procedure.when(one)}: {flow(one)['included']}" for one in study.conditions)
    return f"Readers analysed {each}; in both: {n['included']} (left out: {left_out})."


def _limits(study: StudyAnalysis) -> str:
    """The time and points allowed per frame. It claims no time limit that readings exceeded."""
    condition = study.first.facts.condition
    points = plural(condition.max_points, "point")
    if study.uses.clips:
        return f"Limit per clip: {points}." if condition.takes_points and condition.max_points else ""
    if all(map(time_limit, study.conditions)):
        if condition.takes_points:
            return f"Limits per frame: {condition.seconds} s and {points}."
        return f"Limit per frame: {condition.seconds} s."
    anyone_here = any((one.complete & ~imported(one)).any() for one in study.conditions)
    limit = f"Limit per frame: {points}. " if condition.takes_points else ""
    had = f"{condition.seconds} s" if condition.timed else "no time limit"
    if not any(imported(one).any() for one in study.conditions):
        return f"{limit}Readers had {had}."
    here = f"Readers who took part here had {had}. " if anyone_here else ""
    return limit + here + imported_times(study)


def imported_times(study: StudyAnalysis) -> str:
    seconds = np.concatenate([one.facts.seconds[imported(one)] for one in study.conditions])
    if np.isnan(seconds).all():
        return "The imported readings hold no times."
    partly = ", where it is known," if np.isnan(seconds).any() else ""
    return f"In the imported readings, the longest time on a frame{partly} was {np.nanmax(seconds):.1f} s."


def tolerance_source(analysis: Analysis) -> str:
    """A phrase that names the source of the study's tolerances, and counts the calibration runs left out."""
    facts, tolerances = analysis.facts, analysis.tolerances
    if not facts.study.calibrates:
        return f"{PAPERS_ERRORS}, as calibration was turned off"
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
    source = "this study's calibration" if named else PAPERS_ERRORS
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
