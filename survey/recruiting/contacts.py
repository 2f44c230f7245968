"""Adding and erasing contacts, and where each personal link stands."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When

from survey.readings.inviting import invite
from survey.readings.models import Invitation, Reading
from survey.readings.monitoring import awaited_round, due, waiting
from survey.recruiting.addresses import Person
from survey.recruiting.models import Contact, Erasure
from survey.recruiting.optouts import fingerprint
from survey.site.text import plural
from survey.studies import audit, vacuum
from survey.studies.models import Study


@dataclass(frozen=True)
class Added:
    new: int
    known: int
    repeated: int
    opted_out: int


def has_reading(which: Q) -> Exists:
    """Of links, those whose holder has such a reading."""
    return Exists(Reading.objects.filter(which, participant=OuterRef("participant")))


def personal_links(study: Study) -> QuerySet[Invitation]:
    """The study's personal links, each with its `status` in words, and whether its contact has `opted_out`."""
    awaited = "" if study.feedback_released_at else awaited_round(study)
    between_rounds = [
        When(has_reading(waiting()), then=Value(f"Waiting for {awaited}")),
        When(has_reading(due()), then=Value(f"Due for {awaited}")),
    ]
    return study.invitations.filter(pilot=False, channel=None).annotate(
        opted_out=Exists(study.opt_outs.filter(fingerprint=OuterRef("contact__fingerprint"))),
        status=Case(
            When(withdrawn_at__isnull=False, then=Value("Withdrew")),
            When(revoked=True, then=Value("Revoked")),
            # Beside a name, "Screened out" would tell that person's answer.
            When(~Q(screened_out_by=""), then=Value("Finished")),
            When(participant=None, then=Value("Not started")),
            When(~has_reading(Q(completed_at=None)), then=Value("Finished")),
            *(between_rounds if awaited else []),
            default=Value("Started"),
        ),
    )


def usable_links(study: Study) -> QuerySet[Invitation]:
    """The personal links that may be sent to someone."""
    return personal_links(study).filter(Q(opted_out=False), revoked=False, withdrawn_at=None, erasure=None)


@transaction.atomic
def add(study: Study, people: list[Person], actor: object) -> Added:
    """Add contacts with a link each. A known address keeps its link, and takes the list's name and language."""
    study.lock()
    merged: dict[str, Person] = {}
    for one in people:
        first = merged.get(one.email, one)
        merged[one.email] = Person(one.email, first.name or one.name, first.language or one.language)
    known = {contact.email: contact for contact in study.contacts.all()}
    unwilling = set(study.opt_outs.values_list("fingerprint", flat=True))
    new, changed, opted_out = [], [], 0
    for email, one in merged.items():
        if (mark := fingerprint(study, email)) in unwilling:
            opted_out += 1
        elif not (contact := known.get(email)):
            new.append(
                Contact(study=study, fingerprint=mark, email=email, name=one.name, language=one.language)
            )
        elif one.name not in ("", contact.name) or one.language not in ("", contact.language):
            contact.name, contact.language = one.name or contact.name, one.language or contact.language
            changed.append(contact)
    if new:
        with audit.logged(study, actor, f"Added {plural(len(new), 'contact')}, each with a personal link"):
            for contact, invitation in zip(new, invite(study, len(new)), strict=True):
                contact.invitation = invitation
            Contact.objects.bulk_create(new, 1000)
    if changed:
        with audit.logged(
            study, actor, f"Changed the details of {plural(len(changed), 'contact')}", affects_results=False
        ):
            Contact.objects.bulk_update(changed, ["name", "language"], 200)
    return Added(len(new), len(merged) - len(new) - opted_out, len(people) - len(merged), opted_out)


@transaction.atomic
def erase(study: Study, contacts: QuerySet[Contact], actor: object) -> int:
    """Erase names and addresses, and return how many. Links, answers and opt-outs stay."""
    study.lock()
    links = list(contacts.values_list("invitation_id", flat=True))
    if links:
        with audit.logged(study, actor, f"Erased {plural(len(links), 'contact')}", affects_results=False):
            Erasure.objects.bulk_create((Erasure(invitation_id=link) for link in links), 1000)
            contacts.delete()
            vacuum.request()
    return len(links)
