"""Contacts, mail and exclusions. No message leaves this process."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import override_settings

from benchmarks.growth.inputs import CENTRES
from benchmarks.growth.walk import OF_A_STUDY, Walk, admin
from survey.recruiting.models import Delivery
from survey.recruiting.optouts import opt_out_path

mail_is_set_up = override_settings(
    CAN_MAIL=True,
    EMAIL_BACKEND="django.core.mail.backends.dummy.EmailBackend",
    DEFAULT_FROM_EMAIL="study@example.org",
)


def contacts(walk: Walk) -> None:
    study, page = walk.study, admin(walk.study, "invite/")
    rows = (f"new-{at}@example.org,{CENTRES[at % len(CENTRES)]}\n" for at in range(walk.case.readers))
    table = SimpleUploadedFile("contacts.csv", "".join(["email,centre\n", *rows]).encode())
    columns = walk.post(f"{page}contacts/", {"file": table}, answers=200)
    walk.notes.scene += ", stored"
    walk.submit(columns, "checked", {"keep": 0})
    walk.post(page, {"find": "new-1"}, answers=200)
    walk.post(f"{page}contacts/{study.contacts.latest('id').id}/erase/")
    study.dropped_parameters.create(name="utm_source")
    walk.post(f"{page}fields/dismiss/")


@mail_is_set_up
def mailing(walk: Walk) -> None:
    """The job sends a minute's messages. Of the rest, half have gone and half were refused."""
    study, page = walk.study, admin(walk.study, "invite/email/")
    walk.submit(f"{page}invitation/", "stamp")
    walk.work()
    deliveries = study.mailings.get().deliveries
    deliveries.update(state=Delivery.State.SENT)
    refused = deliveries.order_by("-id")[: walk.case.readers // 2]
    deliveries.filter(id__in=refused).update(state=Delivery.State.REFUSED, code=550)
    walk.submit(f"{page}reminder/", "stamp")
    walk.get(page)
    walk.ask(study, f"{OF_A_STUDY}invite/email/<")
    walk.post(f"{page}{study.mailings.earliest('id').id}/steer/", {"failed": ""})
    walk.get(link := opt_out_path(study.id, study.contacts.earliest("id").fingerprint))
    walk.post(link, {"sure": "yes"}, answers=200)


def excluding(walk: Walk) -> None:
    page = admin(walk.study, "readings/exclusions/")
    walk.submit(f"{page}?link=imported", "count", {"reason": "A wrong file"})
    walk.post(f"{page}undo/", {"reason": "A wrong file"})
