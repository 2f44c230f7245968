"""People whose answer to a screening question ends the study. They are never participants.

Their link keeps the question's key, and nothing else is stored of them.
"""

from django.db.models import Count, QuerySet

from scoring.errors import InputError
from survey.readings.models import Invitation
from survey.studies import audit
from survey.studies.models import Study


def screen_out(invitation: Invitation, key: str) -> None:
    """The invitation is new or locked."""
    invitation.screened_out_by = key
    invitation.save(update_fields=["screened_out_by"])
    if not invitation.pilot:
        invitation.study.results_changed()


def let_back_in(link: Invitation, actor: object) -> None:
    """After a slip. The link is as if never used, so its holder is counted once."""
    with audit.logged(link.study, actor, "Let someone who was screened out answer again"):
        if not screened_out(link.study).filter(id=link.id).update(screened_out_by=""):
            raise InputError("This person is not screened out, so nothing was changed.")


def screened_out(study: Study) -> QuerySet[Invitation]:
    return study.invitations.filter(pilot=False).exclude(screened_out_by="")


def by_question(study: Study) -> dict[str, int]:
    """How many people each question screened out, by its key."""
    return dict(screened_out(study).values_list("screened_out_by").annotate(Count("id")).order_by())
