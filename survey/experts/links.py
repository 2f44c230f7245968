"""Making and ending experts' links, and the frames that a link gives."""

from django.db import transaction
from django.utils.crypto import salted_hmac

from scoring.errors import InputError
from survey.experts.models import Expert
from survey.studies import audit
from survey.studies.lifecycle import is_frozen
from survey.studies.models import Study, new_token
from survey.studies.outlines import known_name

MAX_EXPERTS = 50


def _lock_draft(study: Study) -> None:
    if is_frozen(study.lock()):
        raise InputError(
            "Experts' links end when a study opens or gets readers. Copy it to collect outlines."
        )


@transaction.atomic
def add_expert(study: Study, name: str, actor: object) -> Expert:
    _lock_draft(study)
    name = known_name(study, " ".join(name.split()))
    if study.experts.filter(name=name).exists():
        raise InputError(f"{name} has a link already. For another person, give another name.")
    if study.experts.count() >= MAX_EXPERTS:
        raise InputError(f"A study can have {MAX_EXPERTS} experts.")
    audit.record(study, actor, f"Made a link for the expert {name}")
    return study.experts.create(name=name)


@transaction.atomic
def revoke_link(expert: Expert, actor: object) -> None:
    """End the link. The expert's outlines stay, and still count."""
    expert.study.lock()
    if Expert.objects.filter(id=expert.id, revoked=False).update(revoked=True):
        audit.record(expert.study, actor, f"Revoked the link of the expert {expert}")


@transaction.atomic
def renew_link(expert: Expert, actor: object) -> None:
    """Give an expert whose link was revoked another, which leads to their work so far."""
    _lock_draft(expert.study)
    if Expert.objects.filter(id=expert.id, revoked=True).update(revoked=False, token=new_token()):
        audit.record(expert.study, actor, f"Made a new link for the expert {expert}")


def has_ended(expert: Expert) -> bool:
    """An outline that came after opening would change the agreement on a truth that is settled.

    A link that was made for an empty study also ends when that gets clips.
    """
    return expert.revoked or expert.study.has_clips or is_frozen(expert.study)


def neutral_ids(expert: Expert) -> dict[str, int]:
    """Each frame's id by a name for this expert alone. Neither the names nor their order tell a case."""
    salt, ids = f"expert {expert.id}", expert.study.stimuli.values_list("id", flat=True)
    return dict(sorted((salted_hmac(salt, str(id), algorithm="sha256").hexdigest()[:12], id) for id in ids))
