"""The forms that add a language, and translate into it."""

from typing import Any

from django import forms

from survey.staff.forms import EditForm, MultilineField
from survey.studies.languages import as_tag, django_knows
from survey.studies.models import LANGUAGES, Translation
from survey.studies.translatable import Entry, digest
from survey.translating import saving
from survey.translating.languages import KNOWN, runs_right_to_left
from survey.translating.parts import Part
from survey.translating.sheet import note

LISTED = {
    code: f"{info['name']} ({info['name_local']})"
    for code, info in sorted(KNOWN.items(), key=lambda one: one[1]["name"])
    if code not in LANGUAGES
}


class LanguageForm(forms.Form):
    listed = forms.ChoiceField(choices={"": "Choose…"} | LISTED, required=False, label="Language")
    code = forms.CharField(
        required=False, max_length=20, help_text="As browsers send it, such as so or fr-CA."
    )
    name = forms.CharField(required=False, max_length=40, label="Its name in that language")
    direction = forms.ChoiceField(
        choices={"": "As is usual for it", "ltr": "Left to right", "rtl": "Right to left"}, required=False
    )

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors:
            return
        if bool(given["listed"]) == bool(given["code"]):
            raise forms.ValidationError("Either choose a language from the list, or type a code.")
        code = given["listed"] or as_tag(given["code"])
        known = django_knows(code).get("name_local", "")
        name = " ".join(given["name"].split()) or known[:1].upper() + known[1:]
        if not code:
            self.add_error(
                "code", "A code has two or three letters, then any script or region: sw, pt-AO, zh-Hant."
            )
        elif len(code) > 10:
            self.add_error("code", "Leave out the script or the region.")
        elif not name:
            self.add_error("name", "Readers choose their language by this name.")
        is_rtl = given["direction"] == "rtl" if given["direction"] else runs_right_to_left(code)
        self.language = code, name, is_rtl


class TranslationForm(EditForm):
    """Each field comes with a digest of the original that its page showed."""

    def __init__(self, translation: Translation, parts: list[Part], data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.translation, self.parts, self.sent = translation, parts, data or {}
        self.entries = [entry for part in parts if not part.is_frozen for entry in part.entries]
        for entry in self.entries:
            rows = min(len(entry.source) // 60 + entry.source.count("\n") + 1, 14)
            field = MultilineField(rows, label=entry.source, required=False, initial=entry.text)
            field.widget.attrs |= {"lang": translation.code, "dir": translation.direction}
            self.fields[entry.key] = field

    def clean(self) -> None:
        self.given = {
            entry.key: saving.Given(saving.tidy(entry, self.cleaned_data[entry.key]), self._shown(entry))
            for entry in self.entries
            if entry.key in self.cleaned_data
            and (entry.key in self.changed_data or f"confirm:{entry.key}" in self.sent)
        }
        for key, why in saving.faults(self.entries, self.given, self.translation.code).items():
            self.add_error(key, why)

    def _shown(self, entry: Entry) -> str:
        """The original, unless it has changed since the page showed it."""
        shown = self.sent.get(f"source:{entry.key}", digest(entry.source))
        return entry.source if shown == digest(entry.source) else ""

    def layout(self) -> list[tuple[Part, list[dict[str, Any]]]]:
        """Each part with its screens."""
        return [(part, [self._screen(part, *one) for one in part.screens.items()]) for part in self.parts]

    def _screen(self, part: Part, title: str, entries: list[Entry]) -> dict[str, Any]:
        rows = [
            {
                "entry": entry,
                "field": None if part.is_frozen else self[entry.key],
                "source": digest(entry.source),
                "note": note(entry),
                "is_outdated": not part.is_frozen and entry.is_outdated(self.translation),
            }
            for entry in entries
        ]
        return {
            "title": title,
            "rows": rows,
            "left": sum(not entry.text for entry in entries),
            "outdated": sum(bool(row["is_outdated"]) for row in rows),
            "has_errors": any(entry.key in self.errors for entry in entries),
        }
