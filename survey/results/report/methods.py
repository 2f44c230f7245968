"""A methods paragraph with the study's own settings and counts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from django.utils.text import get_text_list

from scoring.files.baseline import BASELINE_READERS
from scoring.rules.flags import MIN_LESIONS_UNMARKED, TOO_FAST_SECONDS
from scoring.rules.frames import FrameSet
from scoring.rules.lesions import MIN_LESION_AREA
from scoring.rules.outliers import FENCE, MIN_GROUP_FOR_OUTLIERS
from scoring.stats.permutation import RESAMPLES
from survey.readings.exclusions import counted_as
from survey.results.analysis import Analysis
from survey.results.models import Status
from survey.results.number_words import number_in_words
from survey.results.paired.dropout import dropout
from survey.results.protocol import imported
from survey.results.report import procedure, reference_standard, response_rates
from survey.results.report.basis import imported_times, simulation_warning, tolerance_source
from survey.results.report.blocks import Block, TextBlock
from survey.results.report.clip_rules import MERGED, MOMENT, POOR_PLAYBACK
from survey.results.report.participation import seen_twice, study_flow
from survey.results.report.verdicts import AT_FLOOR, methods_sentence
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural
from survey.studies.models import Design
from survey.studies.texts import translated

COMPARED = {"experience": "groups", "device": "devices"}


@dataclass(frozen=True)
class MethodsParagraph(TextBlock):
    """`parts` has the same text under a manuscript's subheadings."""

    parts: Mapping[str, str] = field(default_factory=dict)

    def for_page(self) -> dict[str, Any]:
        return {name: value for name, value in super().for_page().items() if name != "parts"}


def blocks(study: StudyAnalysis, statistics: Iterable[str] = ()) -> list[Block]:
    """`statistics` are the sentences that other pages add on their own analyses."""
    sentences = {
        f"{study.uses.noun.title()}s and reference standard": _materials(study),
        "Design and procedure": _procedure(study),
        "Readers": _readers(study),
        "Scoring": _rules(study),
        "Statistical analysis": chain(_statistics(study), statistics),
        "Models": _models(study.first),
    }
    parts = {heading: text for heading, own in sentences.items() if (text := " ".join(own))}
    note = "Add how you recruited, and your ethics approval."
    return [
        MethodsParagraph("Methods paragraph", " ".join(parts.values()), note, parts=parts),
        *reference_standard.blocks(study.first),
        response_rates.table(study),
    ]


def _materials(study: StudyAnalysis) -> Iterator[str]:
    condition, frames = study.first.facts.condition, study.first.facts.frame_set
    noun = frames.noun
    if study.study.synthetic:
        yield f"This is a demonstration, with synthetic {noun}s and simulated readers."
    elif study.simulated:
        yield simulation_warning(study)
    origin, spread = ", whose cases were not given", ""
    if frames.cases_known:
        origin = f" from {plural(frames.cases, 'case')}"
        spread = f" (in {plural(frames.lesion_cases, 'case')})"
    comprised = f"The study comprised {plural(len(frames.lesions), noun)}{_lengths(frames)}{origin}"
    if study.uses.masks:
        yield (
            f"{comprised}: {(frames.lesions > 0).sum()} showed {plural(int(frames.lesions.sum()), 'lesion')}{spread}, "
            f"and {(frames.lesions == 0).sum()} showed none."
        )
        yield from reference_standard.sentences(study.first)
    else:
        yield f"{comprised}."
    if study.uses.diagnoses:
        truths = Counter(frame.metadata[condition.diagnosis_column] for frame in study.first.facts.frames)
        counts = "; ".join(f"{name}: {truths[value]}" for value, name in condition.diagnosis_names.items())
        yield f"Each {noun} had a true diagnosis ({counts})."
        changes = [frame.diagnosis_changed_at for frame in study.first.facts.frames]
        if (opened := study.study.opened_at) and (late := sum(at > opened for at in changes if at)):
            yield f"The true diagnosis of {plural(late, noun)} was changed after the study had opened."


def _procedure(study: StudyAnalysis) -> Iterator[str]:
    condition, noun = study.first.facts.condition, study.uses.noun
    yield from procedure.sentences(study)
    if n := study.imported:
        points = (
            f", counting the last {plural(condition.max_points, 'point')} on a {noun}"
            if study.uses.points and condition.max_points
            else ""
        )
        count = plural(n, "reader") if study.is_paired else f"n = {n}"
        yield f"Readings collected elsewhere were imported ({count}){points}."
    if not study.uses.clips and any(imported(one).any() for one in study.conditions):
        yield imported_times(study)


def _lengths(frames: FrameSet) -> str:
    if not frames.timings:
        return ""

    def span(values: Iterable[float]) -> str:
        low, *_, high = sorted(2 * [round(value, 2) for value in values])
        return f"{low:g}" if low == high else f"{low:g} to {high:g}"

    return f" ({span(frames.seconds)} s each, at {span(one.fps for one in frames.timings)} video frames a second)"


def _exclusions(study: StudyAnalysis) -> Iterator[str]:
    facts = study.first.facts
    readings = [reading for one in study.conditions for reading in one.facts.readings]
    by_rule = {one.participant_id for one in readings if one.reason and not one.participant.exclusion}
    put_back = len({one.participant_id for one in readings if one.participant.reinstated and not one.reason})
    rule = f"a median time on a frame under {TOO_FAST_SECONDS:g} s"
    if study.study.design == Design.SECOND_LOOK:
        rule += " in the first look"
    must_mark = study.uses.points and facts.frame_set.lesions.sum() >= MIN_LESIONS_UNMARKED
    if study.uses.clips:
        rule = "no point at all" * bool(must_mark)
    elif must_mark:
        rule += ", or with no point at all,"
    kept = f"; the researchers kept {put_back} more" if put_back else ""
    count = plural(len(by_rule), "reader") if study.is_paired else f"n = {len(by_rule)}"
    if rule:
        yield f"Finished readings with {rule} were excluded ({count}{kept})."
    if by_hand := sum(bool(person.exclusion) for person in study.participants.values()):
        yield f"The researchers excluded {plural(by_hand, counted_as(study.study))} for other reasons."


def _waiting(study: StudyAnalysis) -> int:
    """Those whose wait is still running, as in the drop-out table."""
    if not study.is_paired:
        return 0
    return sum(arm["waiting"] for arm in dropout(study.comparison).values())


def _screening(study: StudyAnalysis) -> Iterator[str]:
    """A study that only holds imported readings screened nobody here."""
    counts = study.first.facts.screened_out
    if not (counts or study_flow(study)["live"]):
        return
    for question in study.study.questions.all():
        if question.screens_out:
            answers = " or ".join(f'"{question.name_of(value)}"' for value in question.screens_out)
            yield (
                f'Those who answered {answers} to "{translated(question.prompt, "en")}" were screened out '
                f"before they started (n = {counts.get(question.key, 0)})."
            )


def _readers(study: StudyAnalysis) -> Iterator[str]:
    yield from _screening(study)
    n, first = study_flow(study), study.first
    both = " both conditions" if study.is_paired else ""
    waiting = _waiting(study)
    lost = f"Of {plural(n['started'], 'reader')} who started, {n['partial'] - waiting} did not finish{both}"
    if waiting:
        lost += f" and {waiting} {'was' if waiting == 1 else 'were'} still waiting for their next round"
    if n["withdrawn"]:
        lost += f"; {n['withdrawn']} more withdrew, whose answers were erased and not counted"
    yield f"{lost}."
    yield from _exclusions(study)
    if fields := first.facts.fields:
        names = get_text_list([field.name.lower() for field in fields], "and")
        yield (
            f"Readers were not asked{' here' * bool(study.imported)} for their {names}, which came from their links or "
            "imported records."
        )
    if first.facts.grouping.is_field or (study.imported and not n["live"]):
        yield f"Readers were grouped by {first.factor.lower()}."
    else:
        yield f'Readers were grouped by the question "{first.facts.question}"'
        if study.imported:
            yield "Imported readers came with their group."
    included = Counter(
        first.group_of(person)
        for person in study.participants.values()
        if study.statuses[person.id] == Status.INCLUDED
    )
    sizes = "; ".join(f"{name}: {included[name]}" for name in first.groups)
    left = f"{n['included']}{both and f' in{both}'} ({sizes})"
    if first.facts.removes_outliers:
        yield (
            f"Within groups of {number_in_words(MIN_GROUP_FOR_OUTLIERS)} or more, those whose TP, TN, FP or FN lay "
            f"over {FENCE:g} interquartile ranges beyond the quartiles{' in either condition' if both else ''} were "
            f"removed as outliers (n = {n['outlier']}), leaving {left}."
        )
    else:
        yield f"No reader was removed as an outlier, leaving {left}."
    if any(one.included.sum() != n["included"] for one in study.conditions):
        each = " and ".join(f"{one.included.sum()} {procedure.when(one)}" for one in study.conditions)
        yield f"The results of one condition rest on everyone analysed in it: {each}."
    twice = [
        one.facts.readings[row].participant_id
        for one in study.conditions
        for row in seen_twice(one).nonzero()[0]
    ]
    if twice:
        yield (
            f"After a change of device, {plural(len(set(twice)), 'reader')} saw or may have seen "
            f"{plural(len(twice), study.uses.noun)} twice{' in one condition' if both else ''}; the answer that "
            "arrived first was scored."
        )
    if study.uses.clips and any(person.source == "live" for person in study.participants.values()):
        poor = np.concatenate([one.facts.disturbed[one.included].ravel() for one in study.conditions])
        yield (
            f"A clip was marked if it {POOR_PLAYBACK}, and still scored: {poor.sum()} of the {poor.size} shown to "
            "the readers analysed."
        )


def _rules(study: StudyAnalysis) -> Iterator[str]:
    if study.uses.points and study.uses.clips:
        yield (
            f"A lesion was visible in the video frames where it covered {MIN_LESION_AREA} pixels or more. A point "
            f"found the nearest lesion {MOMENT}, if it lay on it or within the device's mean click error, taken "
            f"from {tolerance_source(study.first)}. A lesion found was a true positive "
            "(TP) and one not found a false negative (FN). A point that found no lesion was a false alarm (FP), "
            f"unless it came {MERGED}, and a lesion-free clip without a point was a true negative (TN). False alarms "
            "a minute are FP over the length of all clips."
        )
    elif study.uses.points:
        yield (
            "A point found its nearest lesion if it lay on it or within the device's mean click error, taken from "
            f"{tolerance_source(study.first)}. A lesion found was a true positive (TP) and one not found a false "
            "negative (FN); a point that found no lesion was a false positive (FP), and a lesion-free frame without a "
            "point a true negative (TN)."
        )
    yield f"Metrics were computed per reader{' and condition,' if study.is_paired else ''} and averaged."


def _statistics(study: StudyAnalysis) -> Iterator[str]:
    if study.uses.points:
        yield methods_sentence(study.first.facts.frame_set)
    pairs = [pair for one in study.conditions for pair in one.pairs]
    factors = {pair.factor for pair in pairs}
    if compared := [words for factor, words in COMPARED.items() if factor in factors]:
        resamples, exact = f"{RESAMPLES:,} resamples", np.concatenate([pair.exact for pair in pairs])
        tested = ~np.isnan(np.concatenate([pair.p for pair in pairs]))
        if exact.any():
            resamples = (
                "exact" if exact[tested].all() else f"{resamples}, or exact where there were fewer splits"
            )
        yield (
            f"{' and '.join(compared).capitalize()} were compared by two-sided permutation tests ({resamples}), "
            "with Holm's adjustment over the pairs on each metric."
        )


def _models(analysis: Analysis) -> Iterator[str]:
    facts = analysis.facts
    if analysis.judged_models:
        known = facts.frame_set.cases_known
        scope = f"separately on these {facts.noun}s and on new cases" if known else f"on these {facts.noun}s"
        where = " in each video frame" * facts.study.has_clips
        yield (
            "Models were scored by the same rule without tolerance, taking the centre of each predicted region or "
            f"box{where}. "
            f"A model was non-inferior to the group {analysis.reference_group}{BASELINE_READERS[facts.condition.name]} "
            f"if the intervals for its differences in both sensitivity and specificity lay above "
            f"−{facts.study.margin:g} percentage points, and inferior if either lay below that, judged {scope}."
        )
        if facts.study.has_clips and analysis.model_comparisons[0].verdict.at_floor:
            yield AT_FLOOR
    yield from (
        f"{run.name}: {how}"
        for run in facts.study.model_runs.only("study", "name", "network")
        if (how := run.network_methods)
    )
