"""A study in words, and what its researcher should know before readers start."""

from collections import Counter

from django.db.models import Sum
from django.utils.text import get_text_list

from survey.site.text import plural
from survey.studies.design_checks import design_cautions
from survey.studies.languages import base_of, language_names
from survey.studies.lifecycle import is_frozen
from survey.studies.models import Condition, Design, Stimulus, Study
from survey.studies.shared_frames import known_truth_cautions
from survey.studies.texts import offered_languages

NO_CONTACT_DETAILS = (
    "Readers will get the default information text, which does not say who you are or how to reach you. "
    "Add that under Texts and questions before you open the study."
)


def summary(study: Study) -> str:
    task = study.condition
    words = _lesions(study) if task.needs_masks else plural(study.frames.count(), study.noun)
    if column := task.diagnosis_column:
        counts = Counter(cells.get(column) for cells in study.frames.values_list("metadata", flat=True))
        listed = [f"{counts.pop(value, 0)} {value}" for value in task.diagnosis_values]
        words += "; diagnoses" if task.needs_masks else ""
        words += f": {', '.join(listed + ([f'{counts.total()} with no diagnosis yet'] if counts else []))}"
    if study.design == Design.TRAINING and (teaching := study.teaching_frames.count()):
        words += "; " + plural(teaching, f"teaching {study.noun}")
    return words


def limits(study: Study) -> str:
    """The time and the points that readers get, as a sentence."""
    task = study.condition
    points = plural(task.max_points, "point") if task.takes_points and task.max_points else ""
    if not (study.has_clips or task.timed):
        return f"Readers have no time limit{points and f', and get {points} a frame'}."
    if not study.has_clips:
        return f"Readers get {task.seconds} seconds{points and f' and {points}'} a frame."
    whole = study.shown_frames.aggregate(seconds=Sum("seconds"), size=Sum("video_bytes"))
    seconds = whole["seconds"]
    length = f"{seconds / 60:.1f} minutes" if seconds >= 120 else f"{seconds:.0f} s"
    return (
        f"Each plays once{points and f', with up to {points}'}: {length} of video in all, "
        f"and {whole['size'] / 10**6:,.1f} MB to download."
    )


def task_words(task: Condition) -> str:
    """What readers do on each frame, to follow the word "readers"."""
    parts = ["mark the lesions"] if task.takes_points else []
    if task.rating:
        rated = task.study.noun if task.rating == Condition.Rating.FRAME else task.rating
        parts.append(f"rate their confidence in each {rated} from 1 to {task.rating_levels}")
    if task.diagnosis_column:
        parts.append("give a diagnosis with high or low confidence")
    return str(get_text_list(list(parts), "and"))


def _lesions(study: Study) -> str:
    listed = list(study.frames.values_list("reference__lesions", flat=True))
    lesions = [len(found) for found in listed if found is not None]
    frames, with_lesion, bare = plural(len(listed), study.noun), sum(map(bool, lesions)), listed.count(None)
    if bare and not lesions:
        return f"{frames}, with no truth yet"
    # Until then, one lesion may count as many.
    caveat = ", yet to be confirmed" if study.has_clips and study.unconfirmed.exists() else ""
    return (
        f"{frames} and {plural(sum(lesions), 'lesion')}{caveat} ({with_lesion} with a lesion, "
        f"{len(lesions) - with_lesion} without{f', {bare} with no truth yet' if bare else ''})"
    )


def cautions(study: Study) -> list[str]:
    if not study.frames.exists():
        return []
    offered, task = offered_languages(study), study.condition
    keeps_default = "information" not in study.texts.get(next(filter(base_of, offered), "en"), {})
    found = [NO_CONTACT_DETAILS] if keeps_default and not is_frozen(study) else []
    found += design_cautions(study) + known_truth_cautions(study)
    found += _lesion_cautions(study, task) if task.needs_masks else []
    for language in set(study.languages) - set(offered):
        name = language_names(study)[language]
        found.append(
            f"{name} is not offered to readers: you changed the information or consent, but not in {name}."
        )
    return found


def _lesion_cautions(study: Study, task: Condition) -> list[str]:
    frames = list(study.shown_frames.exclude(role=Stimulus.Role.PRACTICE))
    outlined = [frame for frame in frames if frame.reference]
    found = [
        f"{frame} has {len(frame.lesions)} lesions, but readers have {plural(task.max_points, 'point')}: "
        "nobody can find them all."
        for frame in outlined
        if task.takes_points and 0 < task.max_points < len(frame.lesions)
    ]
    found += [
        f"A blanked area covers the centre of a lesion in {frame}."
        for frame in outlined
        if _hides_lesion(frame)
    ]
    scored = [frame for frame in frames if frame.role == Stimulus.Role.STUDY]
    if all(frame.reference and frame.lesions for frame in scored):
        found.append(f"Every {study.noun} has a lesion, so specificity cannot be measured.")
    if all(frame.reference and not frame.lesions for frame in scored):
        found.append(f"No {study.noun} has a lesion, so sensitivity cannot be measured.")
    return found


def _hides_lesion(frame: Stimulus) -> bool:
    return any(
        left <= lesion["x"] / frame.width <= right and top <= lesion["y"] / frame.height <= bottom
        for lesion in frame.lesions
        for left, top, right, bottom in frame.blanks
    )
