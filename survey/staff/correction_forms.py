"""The forms for the logo and institution, and for correcting a frozen study's wording."""

from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django import forms

from scoring.errors import InputError
from survey.staff.forms import EditForm, MultilineField
from survey.studies import corrections, logos
from survey.studies.corrections import INSTITUTION, LOGO, Change
from survey.studies.models import Study
from survey.studies.wording import phrases


class BrandingForm(EditForm):
    institution = forms.CharField(max_length=200, required=False, widget=forms.TextInput({"dir": "auto"}))
    logo = forms.FileField(required=False, widget=forms.FileInput({"accept": "image/*"}))
    remove = forms.BooleanField(required=False, label="Remove the logo")

    def __init__(self, study: Study, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files, initial={"institution": study.institution}, label_suffix="")
        self.study = study
        if not study.logo:
            del self.fields["remove"]

    def clean_institution(self) -> str:
        return " ".join(self.cleaned_data["institution"].split())

    def clean_logo(self) -> bytes | None:
        if not (upload := self.cleaned_data["logo"]):
            return None
        try:
            logos.require_small(upload.size, upload.name)
            with NamedTemporaryFile(prefix="polypspot-") as file:
                file.writelines(upload.chunks())
                file.flush()
                return logos.prepare_logo(Path(file.name), upload.name)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def edits(self) -> tuple[str | None, bytes | None]:
        """The new institution and logo. Each is None if it stays, and empty if it goes."""
        given = self.cleaned_data
        institution = None if given["institution"] == self.study.institution else given["institution"]
        return institution, given["logo"] or (b"" if given.get("remove") else None)

    def changes(self) -> list[Change]:
        (institution, logo), study, found = self.edits(), self.study, []
        if institution is not None:
            found.append(
                Change(
                    key=INSTITUTION,
                    language="",
                    label="Institution",
                    before=study.institution,
                    after=institution,
                )
            )
        if logo is not None:
            found.append(Change(key=LOGO, language="", label="Logo", before=study.logo.name or "", after=""))
        return found


class WordingForm(EditForm):
    """A field for each phrase."""

    def __init__(self, study: Study, data: Any = None) -> None:
        super().__init__(data, label_suffix="", use_required_attribute=False)
        self.study = study
        self.phrases = {f"{one.key}:{one.language}": one for one in phrases(study)}
        for name, one in self.phrases.items():
            field = MultilineField(one.rows, label=one.label, max_length=one.limit, initial=one.text)
            field.error_messages["required"] = "A correction cannot remove this."
            field.widget.attrs |= {"lang": one.language, "dir": "auto"}
            self.fields[name] = field

    def sections(self) -> dict[str, dict[str, list[forms.BoundField]]]:
        """By language, then by heading."""
        found: dict[str, dict[str, list[forms.BoundField]]] = {}
        for name, one in self.phrases.items():
            found.setdefault(one.language, {}).setdefault(one.section, []).append(self[name])
        return found

    def changes(self) -> list[Change]:
        return [
            corrections.change_of(one, self.cleaned_data[name])
            for name, one in self.phrases.items()
            if self.cleaned_data.get(name, one.text) != one.text
        ]

    def clean(self) -> None:
        edits = {(change["key"], change["language"]): change["after"] for change in self.changes()}
        faults = corrections.faults(self.study, list(self.phrases.values()), edits)
        for name, one in self.phrases.items():
            if one.place in faults:
                self.add_error(name, faults[one.place])


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=300, help_text="It goes into the log, with your name.")
    same_meaning = forms.BooleanField(
        label="A reader would answer the same with either wording",
        error_messages={"required": "If answers could differ, copy the study from its Overview instead."},
    )

    def __init__(self, changes: list[Change], data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        if not any(change.get("reworded") for change in changes):
            del self.fields["same_meaning"]
