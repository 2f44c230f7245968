"""Adding a contact list, and erasing it."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from scoring.files.cells import SAVE_AGAIN
from scoring.files.kinds import TABLE, other_kind
from survey.recruiting import contact_fields, contact_lists, contacts, encodings
from survey.recruiting.addresses import USUAL, Person
from survey.recruiting.columns import Column, columns_of
from survey.site.text import plural
from survey.staff.access import editor_view
from survey.staff.recruiting.base import back_to_links, invite_page
from survey.studies.fields import fields_of, find
from survey.studies.languages import language_names
from survey.studies.models import Study

MAX_BYTES = 20_000_000
# Django takes 2.5 MB in a form's fields.
MAX_PACKED = 2_000_000
SALT = "recruiting.list"
EXAMPLE = "first@example.org\nSecond Reader <second@example.org>"


def _pack(parts: list[Any], kind: str, too_large: str) -> str:
    packed = signing.dumps(parts, salt=f"{SALT}.{kind}", compress=True)
    if len(packed) > MAX_PACKED:
        raise InputError(too_large)
    return packed


def _unpack(packed: str, kind: str) -> list[Any]:
    try:
        return signing.loads(packed, salt=f"{SALT}.{kind}")
    except signing.BadSignature:
        raise InputError("Nobody was added. Choose the spreadsheet again.") from None


@dataclass(frozen=True)
class PostedList:
    """A list as it was sent. While its encoding is asked about, the page holds it and the server stores nothing."""

    name: str
    data: bytes
    pasted: str

    def pack(self) -> str:
        too_large = f"{self.name} does not say how its accents are written. {SAVE_AGAIN}"
        return _pack([self.name, self.data.decode("latin-1"), self.pasted], "posted", too_large)

    @classmethod
    def unpack(cls, packed: str) -> "PostedList":
        name, data, pasted = _unpack(packed, "posted")
        return cls(name, data.encode("latin-1"), pasted)


@dataclass(frozen=True)
class CheckedList:
    """A list that was read. The page holds it while columns are chosen, without the values that cannot be kept."""

    people: list[Person]
    columns: list[Column]

    @property
    def offered(self) -> list[Column]:
        return [column for column in self.columns if not column.fault]

    def pack(self) -> str:
        people = [[one.email, one.name, one.language] for one in self.people]
        columns = [
            [
                column.heading,
                column.fault,
                [column.values.get(one.email) for one in self.people if column.values],
            ]
            for column in self.columns
        ]
        return _pack([people, columns], "checked", "The list has too many columns. Keep only those it needs.")

    @classmethod
    def unpack(cls, packed: str) -> "CheckedList":
        rows, cells = _unpack(packed, "checked")
        columns = [
            Column(heading, fault, {row[0]: value for row, value in zip(rows, values, strict=False) if value})
            for heading, fault, values in cells
        ]
        return cls([Person(*row) for row in rows], columns)


class ListForm(forms.Form):
    file = forms.FileField(
        required=False,
        label="Choose a spreadsheet",
        help_text="Excel or CSV, with a column headed “email”. The columns “name” and “language” "
        "(such as es or Spanish) are used if they are there. You choose which others to keep, such as a centre.",
    )
    pasted = forms.CharField(
        required=False,
        strip=False,
        label="Or paste addresses",
        help_text="One to a line, or copied from a spreadsheet or the “To” line of an email.",
        widget=forms.Textarea({"rows": 8, "placeholder": EXAMPLE, "spellcheck": "false"}),
    )

    def given(self) -> PostedList:
        file, pasted = self.cleaned_data["file"], self.cleaned_data["pasted"]
        if not (file or pasted.strip()):
            raise InputError("Choose a spreadsheet or paste some addresses first.")
        if file and file.size > MAX_BYTES:
            raise InputError(
                other_kind(file.read(MAX_BYTES), file.name, TABLE)
                or f"{file.name} is too large for a contact list. Keep only the columns it needs."
            )
        return PostedList(file.name if file else "", file.read() if file else b"", pasted)


def _outcome(added: contacts.Added) -> str:
    notes = {
        "Already on the list": added.known,
        "Repeats left out": added.repeated,
        "Left out because they opted out": added.opted_out,
    }
    first = f"Added {plural(added.new, 'contact')}. Nothing has been emailed to them yet."
    rest = (f"{note}: {number}." for note, number in notes.items() if number)
    return " ".join([first if added.new else "Nobody new was added.", *rest])


@editor_view
def add(request: HttpRequest, study: Study) -> HttpResponse:
    form = ListForm(
        request.POST if request.method == "POST" else None, request.FILES or None, label_suffix=""
    )
    if form.is_valid():
        try:
            if "checked" in request.POST:
                return _store(request, study, CheckedList.unpack(request.POST["checked"]))
            given = PostedList.unpack(request.POST["list"]) if "list" in request.POST else form.given()
            return _add_or_ask(request, study, given)
        except InputError as error:
            # Not as a message: that would copy addresses into a cookie or the session.
            form.add_error(None, str(error))
    return invite_page(request, study, "contacts", "recruit", form=form)


def _add_or_ask(request: HttpRequest, study: Study, given: PostedList) -> HttpResponse:
    fields = fields_of(study.id)
    languages = {**USUAL, **language_names(study)}
    found = (
        encodings.read(given.data, given.name, fields, languages)
        if given.name
        else [encodings.Decoding("", [], [])]
    )
    pasted = contact_lists.read_pasted(given.pasted, languages) if given.pasted.strip() else []
    chosen = next((one for one in found if one.encoding in ("", request.POST.get("encoding"))), None)
    if not chosen:
        return invite_page(
            request, study, "spelling", "recruit", spellings=found, name=given.name, packed=given.pack()
        )
    people = chosen.people + pasted
    checked = CheckedList(people, columns_of(people, fields))
    if not checked.offered:
        return _store(request, study, checked)
    size = len({one.email for one in people})
    return invite_page(
        request,
        study,
        "columns",
        "recruit",
        offered=[(one, find(fields, one.heading), size - len(one.values)) for one in checked.offered],
        refused=[one for one in checked.columns if one.fault],
        packed=checked.pack(),
    )


def _store(request: HttpRequest, study: Study, checked: CheckedList) -> HttpResponse:
    ticked = request.POST.getlist("keep")
    kept = [column for at, column in enumerate(checked.offered) if str(at) in ticked]
    with transaction.atomic():
        added = contacts.add(study, checked.people, request.user)
        late = contact_fields.keep(study, kept, request.user) if kept else 0
    dropped = [
        one.heading[:40] + (f" ({one.fault})" if one.fault and not checked.offered else "")
        for one in checked.columns
        if one not in kept
    ]
    notes = {"Kept as fields": [one.heading[:40] for one in kept], "Dropped, and not stored": dropped}
    told = (f"{note}: {', '.join(headings)}." for note, headings in notes.items() if headings)
    messages.success(request, " ".join([_outcome(added), *told]))
    if late:
        messages.warning(
            request,
            f"Not changed for {plural(late, 'reader')} who had already started: a field joins the answers only when "
            "its reader consents. A misspelt value can be corrected under Fields.",
        )
    return redirect("staff:recruit", study.slug)


@editor_view
@require_POST
def erase(request: HttpRequest, study: Study, contact: int | None = None) -> HttpResponse:
    chosen = study.contacts.all()
    if contact is not None:
        chosen = chosen.filter(id=get_object_or_404(chosen, id=contact).id)
    erased = contacts.erase(study, chosen, request.user)
    messages.success(request, f"Erased {plural(erased, 'contact')}. Links and answers are as they were.")
    return back_to_links(request, study)
