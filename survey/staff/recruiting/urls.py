from django.urls import path

from survey.recruiting.models import Kind
from survey.staff.recruiting import (
    channels,
    contacts,
    fields,
    mail,
    mail_templates,
    overview,
    personal,
    quotas,
)

urlpatterns = [
    path("", overview.recruit, name="recruit"),
    path("open/", channels.make, name="make_channel"),
    path("open/<int:channel>/revoke/", channels.revoke, name="revoke_channel"),
    path("open/<int:channel>/cap/", channels.set_cap, name="set_cap"),
    path("open/<int:channel>/qr.<kind>", channels.qr_code, name="qr_code"),
    path("links/", personal.make, name="make_links"),
    path("links/<int:link>/revoke/", personal.revoke, name="revoke_link"),
    path("links.csv", personal.download, {"named": False}, name="links_file"),
    path("contacts.csv", personal.download, {"named": True}, name="contacts_file"),
    path("contacts/", contacts.add, name="add_contacts"),
    path("contacts/erase/", contacts.erase, name="erase_contacts"),
    path("contacts/<int:contact>/erase/", contacts.erase, name="erase_contact"),
    path("open/<int:channel>/fields/", fields.fix_values, name="fix_values"),
    path("fields/", fields.page, name="fields"),
    path("fields/dismiss/", fields.dismiss, name="dismiss_dropped"),
    path("fields/<int:field>/rename/", fields.rename, name="rename_value"),
    path("fields/<int:field>/translate/", fields.translate, name="translate_field"),
    path("fields/<int:field>/delete/", fields.delete, name="delete_field"),
    path("fields/<int:field>/links/", fields.make_links, name="links_for_field"),
    path("email/", mail.mail, name="mail"),
    *(path(f"email/{kind}/", mail.preview, {"kind": kind}, name=kind) for kind in Kind.values),
    *(
        path(f"email/{kind}/text/", mail_templates.edit, {"kind": kind}, name=f"edit_{kind}")
        for kind in Kind.values
    ),
    path("email/<int:mailing>/", mail.failures, name="mail_failures"),
    path("email/<int:mailing>/steer/", mail.stop_or_retry, name="steer_mail"),
    path("closing/", quotas.closing, name="closing"),
]
