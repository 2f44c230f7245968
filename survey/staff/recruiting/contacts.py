"""Adding a contact list, and erasing it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.recruiting import contacts, lists
from survey.recruiting.addresses import Person
from survey.staff.access import editor_view
from survey.staff.recruiting.frame import back_to_links, invite_page
from survey.studies.lifecycle import counted
from survey.studies.models import Study

MAX_BYTES = 20_000_000
EXAMPLE = "first@example.org\nSecond Reader <second@example.org>"


class ListForm(forms.Form):
    file = forms.FileField(
        required=False,
        label="Choose a spreadsheet",
        help_text="Excel or CSV, with a column headed “email”. The columns “name” and “language” (en or es) "
        "are used if they are there. Other columns are not kept.",
    )
    pasted = forms.CharField(
        required=False,
        strip=False,
        label="Or paste addresses",
        help_text="One to a line, or copied from a spreadsheet or the “To” line of an email.",
        widget=forms.Textarea({"rows": 8, "placeholder": EXAMPLE, "spellcheck": "false"}),
    )

    def people(self) -> list[Person]:
        file, pasted = self.cleaned_data["file"], self.cleaned_data["pasted"]
        if not (file or pasted.strip()):
            raise InputError("Choose a spreadsheet or paste some addresses first.")
        if file and file.size > MAX_BYTES:
            raise InputError(f"{file.name} is too large for a contact list. Keep only the columns it needs.")
        found = lists.read_file(file.read(), file.name) if file else []
        return found + (lists.read_pasted(pasted) if pasted.strip() else [])


def _outcome(added: contacts.Added) -> str:
    notes = {
        "Already on the list": added.known,
        "Repeats left out": added.repeated,
        "Left out because they opted out": added.opted_out,
    }
    first = f"Added {counted(added.new, 'contact')}. Nothing has been emailed to them yet."
    rest = (f"{note}: {number}." for note, number in notes.items() if number)
    return " ".join([first if added.new else "Nobody new was added.", *rest])


@editor_view
def add(request: HttpRequest, study: Study) -> HttpResponse:
    form = ListForm(
        request.POST if request.method == "POST" else None, request.FILES or None, label_suffix=""
    )
    if form.is_valid():
        try:
            messages.success(request, _outcome(contacts.add(study, form.people(), request.user)))
            return redirect("staff:recruit", study.slug)
        except InputError as error:
            # Not as a message: that would copy addresses into a cookie or the session.
            form.add_error(None, str(error))
    return invite_page(request, study, "contacts", "recruit", form=form)


@editor_view
@require_POST
def erase(request: HttpRequest, study: Study, contact: int | None = None) -> HttpResponse:
    chosen = study.contacts.all()
    if contact is not None:
        chosen = chosen.filter(id=get_object_or_404(chosen, id=contact).id)
    erased = contacts.erase(study, chosen, request.user)
    messages.success(request, f"Erased {counted(erased, 'contact')}. Links and answers are as they were.")
    return back_to_links(request, study)
