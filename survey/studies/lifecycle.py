"""Finding, checking, opening and closing a study."""

from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from scoring.errors import InputError
from survey.studies import audit, design_checks, diagnoses
from survey.studies.blanking import make_permanent, require_done
from survey.studies.models import Study
from survey.studies.translatable import language_obstacles


def find_study(slug: str) -> Study:
    if study := Study.objects.filter(slug=slug).first():
        return study
    known = ", ".join(Study.objects.order_by("slug").values_list("slug", flat=True))
    hint = f"The studies are: {known}." if known else "Make one with import_study."
    raise InputError(f'There is no study "{slug}". {hint}')


def is_frozen(study: Study) -> bool:
    """Whether a reader may have seen the study, after which what readers see cannot change."""
    return bool(study.opened_at) or study.readings.without_pilots().exists()


def require_editable(study: Study) -> None:
    if is_frozen(study):
        raise InputError(
            "What readers see is frozen. To change it, copy the study from its Overview. "
            "A typo can be corrected under Texts and questions."
        )


def missing_truth(study: Study) -> str:
    """Why the study cannot be opened or scored, and what to do next, or "" if it can."""
    if not study.frames.exists():
        return "The study has no frames yet. Upload them first."
    if study.needs_outlines:
        count = study.without_truth.count()
        which = f"{study.without_truth.first()} has" if count == 1 else f"{count} {study.noun}s have"
        if study.has_clips:
            return f"{which} no truth yet. First outline the lesions, on the study's Clips page."
        return f"{which} no truth yet. First draw or agree the outlines, on the study's Outlines page."
    if count := study.unconfirmed.count():
        return (
            f"In {study.unconfirmed.first() if count == 1 else f'{count} clips'}, it is not settled which outlines "
            "are the same lesion. First confirm that, on the study's Clips page."
        )
    return diagnoses.missing(study)


def require_truth(study: Study) -> None:
    """Nothing is shown to readers, imported or scored until every frame has the truth that the task needs."""
    if why := missing_truth(study):
        raise InputError(why)


def require_masks(study: Study) -> None:
    """For what is scored against lesions whatever readers were asked, such as a baseline."""
    if not study.condition.needs_masks:
        raise InputError("This needs a study of lesions, but here readers give only a diagnosis.")
    require_truth(study)


def require_complete_design(study: Study) -> None:
    """Nobody, not even a pilot, can read a design that lacks a part, or a clip that is being blanked."""
    if found := design_checks.obstacles(study):
        raise InputError("\n".join(found))
    require_done(study)


@transaction.atomic
def open_study(study: Study, actor: object = audit.SYSTEM) -> None:
    """Let readers start, which freezes what they see. To reopen a study, use `quotas.open_unless_full`."""
    locked = study.lock()
    if locked.feedback_released_at:
        raise InputError("Readers have been shown the truth, so the study cannot be opened again.")
    require_truth(locked)
    require_complete_design(locked)
    if not locked.opened_at and (found := language_obstacles(locked)):
        raise InputError("\n".join(found))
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
