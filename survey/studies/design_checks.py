"""What a design still needs before readers can meet it, and what its researcher should know."""

import re

from survey.site.text import first_few, plural
from survey.studies import designs, diagnoses
from survey.studies.languages import base_of, language_names
from survey.studies.models import Design, Question, Stimulus, Study
from survey.studies.placeholders import names_in

# "10 seconds", "**10** s", "10-second", and the same in the other shipped languages.
TYPED_SECONDS = re.compile(r"(\d+)[\s*_-]{0,4}(?:s\b|se[ckg](?:ond|und|s?\b))", re.IGNORECASE)
NO_PROMPTS = 'Readers need prompts to see. See the step "Choose the AI\'s prompts".'
TO_TEACHING = 'See the step "Choose the teaching {noun}s".'


def lacks_prompts(study: Study) -> bool:
    return study.design in designs.AIDED and not study.model_runs.filter(shown_as_prompts=True).exists()


def teaching_obstacle(study: Study) -> str:
    """Why the teaching frames will not do, or "" if they will."""
    if study.design != Design.TRAINING:
        return ""
    taught = list(study.teaching_frames.values_list("case", flat=True))
    tested = list(study.frames.values_list("case", flat=True))
    noun = study.noun
    if not taught:
        return f"There are no teaching {noun}s yet."
    if (unknown := (taught + tested).count("")) and not study.independent_frames:
        return (
            f"Teaching must use other patients than the tests, but the case of {plural(unknown, noun)} is "
            f"not known. Give the cases, or say that each {noun} is from a different patient."
        )
    if shared := sorted((set(taught) & set(tested)) - {""}):
        return (
            f"Teaching and the tests share {plural(len(shared), 'case')} ({first_few(shared)}), so readers "
            "would be tested on what they were shown. Use each case for only one of them."
        )
    if twin := study.teaching_frames.filter(fingerprint__in=study.frames.values("fingerprint")).first():
        return f"The teaching {noun} {twin} has the same picture as a {noun} of the tests. Leave one of them out."
    lacking = [*(study.without_truth if study.needs_outlines else []), *diagnoses.undiagnosed(study)]
    if names := sorted({frame.name for frame in lacking if frame.role == Stimulus.Role.TEACHING}):
        return f"A teaching {noun} shows its truth, which is missing for {first_few(names)}."
    return ""


def grouping_obstacle(study: Study, grouping: Question) -> str:
    """Why readers cannot be grouped by this question, or "" if they can."""
    if study.design != Design.CROSSOVER or grouping.stage != Question.Stage.AFTER:
        return ""
    return (
        f'A crossover draws who has the AI first within each group, so it needs "{grouping.name}" to be asked '
        f"before the {study.noun}s."
    )


def text_obstacle(study: Study) -> str:
    """Why the researcher's own texts would promise a limit that is off, or "" if they would not."""
    if study.condition.timed:
        return ""
    # On clips, {seconds} is their length.
    limits = {"diagnosis_seconds"} if study.has_clips else {"seconds", "diagnosis_seconds"}
    for language in study.languages:
        for name, text in study.texts.get(language, {}).items():
            if named := limits.intersection(names_in(text)):
                # Only a language that has shipped words has its texts on that page.
                page = "under Texts and questions" if base_of(language) else "in that language's translation"
                return (
                    f"There is no time limit, but {{{min(named)}}} gives one in your {name} "
                    f"({language_names(study)[language]}). Reword that, {page}."
                )
    return ""


def obstacles(study: Study) -> list[str]:
    """Why the study cannot be opened or piloted, apart from its truth. Each says what to do."""
    found = []
    if study.design == Design.CROSSOVER and (why := grouping_obstacle(study, study.grouping)):
        found.append(f"{why} See Texts and questions.")
    # The rest can no longer be changed.
    if not study.opened_at:
        if why := text_obstacle(study):
            found.append(why)
        if lacks_prompts(study):
            found.append(NO_PROMPTS)
        if why := teaching_obstacle(study):
            found.append(f"{why} {TO_TEACHING.format(noun=study.noun)}")
        if (task := study.condition).diagnosis_column and (why := diagnoses.unfit(task.diagnosis_values)):
            found.append(f'The column "{task.diagnosis_column}" {why}. Correct it on the Task page.')
    return found


def design_cautions(study: Study) -> list[str]:
    found = []
    if study.design == Design.CROSSOVER and not designs.wait_of(study):
        found.append("There is no wait between the two readings, so readers may remember the first.")
    if study.design == Design.TRAINING:
        found += _teaching_cautions(study)
    elif not study.opened_at and (unused := study.teaching_frames.count()):
        found.append(
            f"Only the training design shows teaching {study.noun}s, so readers will not see "
            f"{plural(unused, study.noun)}. You can put them back in the study, under {study.noun.title()}s."
        )
    return found + _limit_cautions(study) + _diagnosis_cautions(study)


def _limit_cautions(study: Study) -> list[str]:
    """Own instructions do not follow the limit. A typed time may mean something else, so it is no obstacle."""
    if study.opened_at or study.has_clips:
        return []
    found, limit = [], study.condition.time_limit
    for language in study.languages:
        own = study.texts.get(language, {})
        if not limit:
            found += [
                f'There is no time limit, but your {name} ({language}) says "{typed[1]} seconds".'
                for name in ("information", "instructions")
                if (typed := TYPED_SECONDS.search(own.get(name, "")))
            ]
        elif (text := own.get("instructions")) and not re.search(rf"{{seconds}}|\b{limit:g}(?!\d)", text):
            found.append(
                f"Your instructions ({language}) do not give the limit of {limit:g} seconds. "
                "Write {seconds} where it belongs."
            )
    return found


def _teaching_cautions(study: Study) -> list[str]:
    frames = list(study.teaching_frames)
    # Cases can be corrected after the opening.
    found = [why] if study.opened_at and (why := teaching_obstacle(study)) else []
    if frames and study.condition.needs_masks and all(one.reference and not one.lesions for one in frames):
        found.append(f"No teaching {study.noun} has a lesion, so readers will be shown no outline.")
    return found


def _diagnosis_cautions(study: Study) -> list[str]:
    task = study.condition
    if not task.diagnosis_column:
        return []
    tested = {cells.get(task.diagnosis_column) for cells in study.frames.values_list("metadata", flat=True)}
    found = [
        f'No scored {study.noun} has the diagnosis "{value}", so its sensitivity cannot be measured.'
        for value in task.diagnosis_values
        if value not in tested
    ]
    if not study.positive_diagnosis:
        found.append("No diagnosis is the positive one, so none is held to a threshold. See the Task page.")
    return found
