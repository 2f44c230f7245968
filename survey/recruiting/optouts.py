"""Asking for no more mail. The link carries all that this needs, so it works after the contact is erased."""

from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from survey.recruiting.models import OptOut
from survey.studies import audit
from survey.studies.models import Study


def _keyed(purpose: str, study_id: object, value: str) -> str:
    return salted_hmac(f"recruiting.{purpose}", f"{study_id}:{value}", algorithm="sha256").hexdigest()


def fingerprint(study: Study, email: str) -> str:
    return _keyed("address", study.id, email)[:32]


def _token(study_id: object, mark: str) -> str:
    return f"{study_id}-{mark}-{_keyed('opt-out', study_id, mark)[:16]}"


def opt_out_path(study_id: int, mark: str) -> str:
    return reverse("opt_out", args=[_token(study_id, mark)])


def read_token(token: str) -> tuple[Study | None, str]:
    """The study and the fingerprint, if the token is one of ours."""
    study_id, mark, *_ = [*token.split("-"), ""]
    if not constant_time_compare(token, _token(study_id, mark)):
        return None, ""
    return Study.objects.filter(id=study_id).first(), mark


@transaction.atomic
def opt_out(study: Study, mark: str) -> None:
    if OptOut.objects.get_or_create(study=study, fingerprint=mark)[1]:
        audit.record(study, "a contact", "Opted out of email")
