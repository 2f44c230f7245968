"""Finding, checking, opening and closing a study."""

from itertools import count

from django.utils import timezone
from django.utils.text import slugify

from scoring.errors import InputError
from survey.studies.models import Study


def find_study(slug: str) -> Study:
    if study := Study.objects.filter(slug=slug).first():
        return study
    known = ", ".join(Study.objects.order_by("slug").values_list("slug", flat=True))
    hint = f"The studies are: {known}." if known else "Make one with import_study."
    raise InputError(f'There is no study "{slug}". {hint}')


def summary(study: Study) -> str:
    lesions = [len(found) for found in study.frames.values_list("lesions", flat=True)]
    with_lesion = sum(map(bool, lesions))
    return (
        f"{_counted(len(lesions), 'frame')} and {_counted(sum(lesions), 'lesion')} "
        f"({with_lesion} with a lesion, {len(lesions) - with_lesion} without)"
    )


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def cautions(study: Study) -> list[str]:
    """What a researcher should know about the design before readers start."""
    frames = list(study.frames.values_list("name", "lesions"))
    found = [
        f"{name} has {len(lesions)} lesions, but readers have {_counted(study.max_points, 'point')}: "
        "nobody can find them all."
        for name, lesions in frames
        if len(lesions) > study.max_points
    ]
    if all(lesions for _, lesions in frames):
        found.append("Every frame has a lesion, so specificity cannot be measured.")
    if not any(lesions for _, lesions in frames):
        found.append("No frame has a lesion, so sensitivity cannot be measured.")
    return found


def open_study(study: Study) -> None:
    study.state = Study.State.OPEN
    study.opened_at = study.opened_at or timezone.now()
    study.closed_at = None
    study.save(update_fields=["state", "opened_at", "closed_at"])


def close_study(study: Study) -> None:
    """No new reading can start. Those under way may finish."""
    if study.state == Study.State.DRAFT:
        raise InputError(f'"{study.slug}" has not been opened, so there is nothing to close.')
    study.state = Study.State.CLOSED
    study.closed_at = study.closed_at or timezone.now()
    study.save(update_fields=["state", "closed_at"])


def unused_slug(name: str) -> str:
    stem = slugify(name)[:50].strip("-_") or "study"
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    return next(slug for n in count(1) if (slug := stem if n == 1 else f"{stem}-{n}") not in taken)
