"""What the report says of the study's design and task, from its settings and from what readers did."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from survey.ai.prompt_export import prompts_sentence
from survey.ai.prompting import prompting_run
from survey.readings.allocation import REPEATS
from survey.readings.models import Reading
from survey.results.analysis import Analysis
from survey.results.models import Status
from survey.results.report import corrections
from survey.results.report.clip_rules import SHARED_RATING
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural, reworded
from survey.studies.designs import wait_of
from survey.studies.models import Condition, Design, Round

Name = Condition.Name
WHEN = {
    Name.UNAIDED.value: "without AI",
    Name.AIDED.value: "with AI",
    Name.PRETEST.value: "in the pre-test",
    Name.POSTTEST.value: "in the post-test",
}
DESIGNS = {
    Design.CROSSOVER.value: (
        "In a crossover design, readers read every frame without and with AI, in separate rounds."
    ),
    Design.SECOND_LOOK.value: (
        "In a second-look design, readers answered on each frame without AI, and then again with its prompts."
    ),
    Design.TRAINING.value: "Readers read every frame twice, in a pre-test before teaching and a post-test after it.",
}
SECONDS_A_DAY = 86_400


def when(analysis: Analysis) -> str:
    """A phrase for one of several conditions."""
    return WHEN[analysis.facts.condition.name]


def _anyone_here(study: StudyAnalysis) -> bool:
    """The settings say nothing of how imported readings were taken."""
    return any(person.source == "live" for person in study.participants.values())


def in_brief(study: StudyAnalysis) -> Iterator[str]:
    """For the basis line."""
    condition, uses = study.first.facts.condition, study.uses
    if study.is_paired:
        days = wait_of(study.study) if _anyone_here(study) else 0
        wait = f", with at least {plural(days, 'day')} between the rounds" if days else ""
        yield f"Design: {study.study.get_design_display().lower()}{wait}."
    if uses.prompts and (run := prompting_run(study.study)):
        yield f"Prompts: {study.conditions[1].facts.condition.prompts} of {run.name}."
    if condition.rating:
        yield reworded(f"Each {condition.rating} is rated.", uses.noun)
    elif uses.ratings:
        yield "The ratings were imported."
    if uses.diagnoses:
        yield f"Diagnoses: {', '.join(condition.diagnosis_names.values())}."


def sentences(study: StudyAnalysis) -> Iterator[str]:
    """For the methods paragraph."""
    is_crossover = study.study.design == Design.CROSSOVER
    if study.is_paired:
        yield reworded(DESIGNS[study.study.design], study.uses.noun)
    if _anyone_here(study):
        yield from _task(study)
        yield from _rounds(study)
        yield from corrections.sentences(study)
    if study.uses.prompts and (prompts := prompts_sentence(study.conditions[1].facts.condition)):
        yield prompts
    if is_crossover:
        yield from _orders(study)
    if is_crossover or wait_of(study.study):
        yield from _actual_wait(study)


def _task(study: StudyAnalysis) -> Iterator[str]:
    condition = study.first.facts.condition
    sources = Counter(person.source for person in study.participants.values())
    who = f"Readers who started here (n = {sources['live']})" if study.imported else "Readers"
    before = (
        "consent, practice and a calibration of click error"
        if study.study.asks_calibration
        else "consent and practice"
    )
    anew = " and round" if study.study.design in (Design.CROSSOVER, Design.TRAINING) else ""
    noun, limit = study.uses.noun, f", for up to {condition.seconds} s a frame."
    if not condition.timed:
        limit = ", with no time limit."
    if study.uses.clips:
        limit = ". Each played once, at its true speed and without controls."
    yield (
        f"{who} used their own device and a web browser (Polypspot). After {before}, the {noun}s were shown in an "
        f"order drawn at random for each reader{anew}{limit}"
    )
    if condition.takes_points:
        where = " in the tests" if study.uses.teaching else ""
        points = (
            f"up to {plural(condition.max_points, 'point')}"
            if condition.max_points
            else "any number of points"
        )
        yield f"Readers left {points} on each, without feedback{where}."
    if condition.rating:
        rated = "each point" if condition.rating == Condition.Rating.POINT else "it"
        yield (
            f"Once a {noun} was covered, they rated {rated} from 1 to {condition.rating_levels} for how sure they "
            "were of a lesion."
        )
        if study.uses.clips and condition.rating == Condition.Rating.POINT:
            yield f"{SHARED_RATING}."
    if condition.diagnoses:
        time = f"{condition.diagnosis_seconds} s" if condition.timed else "unlimited time"
        yield (
            f"With the {noun} covered, they had {time} to choose a diagnosis "
            f"({', '.join(condition.diagnosis_names.values())}), and then said whether their confidence was high "
            "or low."
        )


def _rounds(study: StudyAnalysis) -> Iterator[str]:
    design, days = study.study.design, wait_of(study.study)
    if design == Design.CROSSOVER:
        sizes = " or ".join(str(2 * repeats) for repeats in REPEATS)
        yield f"The order of the two conditions was randomised within each group, in permuted blocks of {sizes}."
        yield (
            f"The second round opened after a washout of {plural(days, 'day')}."
            if days
            else "No washout was set."
        )
    elif design == Design.SECOND_LOOK:
        is_timed = study.first.facts.condition.timed and not study.uses.clips
        again = "had the time limit anew" if is_timed else f"saw the {study.uses.noun} again"
        yield (
            f"The unaided answer was stored before the prompts were sent. Readers then {again}, "
            "and could change that answer."
        )
    elif design == Design.TRAINING:
        frames = study.study.teaching_frames
        truths = [
            *(["the outline"] if study.uses.masks else []),
            *(["the diagnosis"] if study.uses.diagnoses else []),
        ]
        explained = sum(any(texts.values()) for texts in frames.values_list("explanation", flat=True))
        explanation = f", with the researchers' explanation on {explained} of them" if explained else ""
        yield (
            f"Teaching used {plural(frames.count(), f'other {study.uses.noun}')}, not scored, on which each "
            f"answer was followed by {' and '.join(truths)}{explanation}."
        )
        if days:
            yield f"The post-test opened {plural(days, 'day')} after the teaching."


def _orders(study: StudyAnalysis) -> Iterator[str]:
    people = study.participants.values()
    rounds = Round.objects.filter(arm__study=study.study, number=1)
    first_of = dict(rounds.values_list("arm", "condition__name"))
    firsts = Counter(first_of[person.arm_id] for person in people if person.arm_known)
    if firsts:
        unaided = plural(firsts[Name.UNAIDED], "reader")
        yield f"The first round was without AI for {unaided}, and with AI for {firsts[Name.AIDED]}."
    if unknown := len(people) - firsts.total():
        yield f"The order of the conditions is not known for {plural(unknown, 'imported reader')}."


def _actual_wait(study: StudyAnalysis) -> Iterator[str]:
    earlier = {reading.participant_id: reading for reading in study.first.facts.readings}
    pairs = [
        sorted([earlier[reading.participant_id], reading], key=lambda one: one.round.number)
        for reading in study.conditions[1].facts.readings
        if study.statuses[reading.participant_id] == Status.INCLUDED
    ]
    if days := [gap for first, second in pairs if (gap := _days_between(first, second)) is not None]:
        yield (
            f"Among the {plural(len(days), 'reader')} analysed with known dates, the median time between the two "
            f"readings was {median(days):.1f} days (range {min(days):.1f} to {max(days):.1f})."
        )


def _days_between(first: Reading, second: Reading) -> float | None:
    if not (first.completed_at and second.started_at and first.participant.arm_known):
        return None
    return (second.started_at - first.completed_at).total_seconds() / SECONDS_A_DAY
