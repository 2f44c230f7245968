"""Finding, checking, opening and closing a study."""

from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from scoring.errors import InputError
from survey.site.text import plural
from survey.studies import audit
from survey.studies.blanking import make_permanent
from survey.studies.models import LANGUAGES, Stimulus, Study
from survey.studies.texts import offered_languages

NO_CONTACT_DETAILS = (
    "Readers will get the default information text, which does not say who you are or how to reach you. "
    "Add that under Texts and questions before you open the study."
)


def find_study(slug: str) -> Study:
    if study := Study.objects.filter(slug=slug).first():
        return study
    known = ", ".join(Study.objects.order_by("slug").values_list("slug", flat=True))
    hint = f"The studies are: {known}." if known else "Make one with import_study."
    raise InputError(f'There is no study "{slug}". {hint}')


def summary(study: Study) -> str:
    listed = list(study.frames.values_list("reference__lesions", flat=True))
    lesions = [len(found) for found in listed if found is not None]
    frames, with_lesion, bare = plural(len(listed), "frame"), sum(map(bool, lesions)), listed.count(None)
    if bare and not lesions:
        return f"{frames}, with no truth yet"
    return (
        f"{frames} and {plural(sum(lesions), 'lesion')} ({with_lesion} with a lesion, "
        f"{len(lesions) - with_lesion} without{f', {bare} with no truth yet' if bare else ''})"
    )


def is_frozen(study: Study) -> bool:
    """Whether a reader may have seen the study, after which what readers see cannot change."""
    return bool(study.opened_at) or study.readings.without_pilots().exists()


def require_editable(study: Study) -> None:
    if is_frozen(study):
        raise InputError("What readers see is frozen. To change it, copy the study from its Overview.")


def missing_truth(study: Study) -> str:
    """Why the study cannot be opened or scored, and what to do next, or "" if it can."""
    if not study.frames.exists():
        return "The study has no frames yet. Upload them first."
    if not (count := study.without_truth.count()):
        return ""
    which = f"{study.without_truth.first()} has no truth" if count == 1 else f"{count} frames have no truth"
    return f"{which} yet. First draw or agree the outlines, on the study's Outlines page."


def require_truth(study: Study) -> None:
    """Nothing is shown to readers, imported or scored until every frame has its truth."""
    if why := missing_truth(study):
        raise InputError(why)


def cautions(study: Study) -> list[str]:
    """What a researcher should know about the design before readers start."""
    frames, max_points = list(study.frames.all()), study.condition.max_points
    if not frames:
        return []
    is_outlined = all(frame.reference for frame in frames)
    frames = [frame for frame in frames if frame.reference]
    offered = offered_languages(study)
    keeps_default = "information" not in study.texts.get(offered[0], {})
    found = [NO_CONTACT_DETAILS] if keeps_default and not is_frozen(study) else []
    found += [
        f"{frame} has {len(frame.lesions)} lesions, but readers have {plural(max_points, 'point')}: "
        "nobody can find them all."
        for frame in frames
        if len(frame.lesions) > max_points
    ]
    found += [
        f"A blanked area covers the centre of a lesion in {frame}."
        for frame in frames
        if _hides_lesion(frame)
    ]
    if is_outlined and all(frame.lesions for frame in frames):
        found.append("Every frame has a lesion, so specificity cannot be measured.")
    if is_outlined and not any(frame.lesions for frame in frames):
        found.append("No frame has a lesion, so sensitivity cannot be measured.")
    for language in set(study.languages) - set(offered):
        name = LANGUAGES[language]
        found.append(
            f"{name} is not offered to readers: you changed the information or consent, but not in {name}."
        )
    return found


def _hides_lesion(frame: Stimulus) -> bool:
    return any(
        left <= lesion["x"] / frame.width <= right and top <= lesion["y"] / frame.height <= bottom
        for lesion in frame.lesions
        for left, top, right, bottom in frame.blanks
    )


@transaction.atomic
def open_study(study: Study, actor: object = audit.SYSTEM) -> None:
    """Let readers start, which freezes what they see. To reopen a study, use `quotas.open_unless_full`."""
    require_truth(study.lock())
    now = timezone.now()
    study.state, study.opened_at, study.closed_at = Study.State.OPEN, study.opened_at or now, None
    if study.closes_at and study.closes_at <= now:
        study.closes_at = None
    study.save(update_fields=["state", "opened_at", "closed_at", "closes_at"])
    make_permanent(study)
    audit.record(study, actor, "Opened the study")


@transaction.atomic
def close_study(study: Study, actor: object = audit.SYSTEM, action: str = "Closed the study") -> None:
    """Let no new reading start. Those under way may finish. `action` is what the log says."""
    if study.state == Study.State.DRAFT:
        raise InputError(f'"{study.slug}" has not been opened, so there is nothing to close.')
    study.state = Study.State.CLOSED
    study.closed_at = study.closed_at or timezone.now()
    study.save(update_fields=["state", "closed_at"])
    audit.record(study, actor, action)


def unused_slug(name: str) -> str:
    stem = slugify(name)[:50].strip("-_") or "study"
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    return next(slug for n in count(1) if (slug := stem if n == 1 else f"{stem}-{n}") not in taken)
