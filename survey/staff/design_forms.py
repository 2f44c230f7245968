"""The forms for texts, limits and the grouping."""

from typing import Any

from django import forms

from survey.staff.forms import EditForm, MultilineField
from survey.studies.editing import set_limits_and_texts
from survey.studies.models import LANGUAGES, Question, Study
from survey.studies.texts import own_texts
from survey.studies.wording import TEXTS


class PerLanguageForm(EditForm):
    def general(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.rpartition("_")[2] not in LANGUAGES]

    def by_language(self) -> dict[str, list[forms.BoundField]]:
        found = {
            name: [field for field in self if field.name.endswith(f"_{code}")]
            for code, name in LANGUAGES.items()
        }
        return {name: fields for name, fields in found.items() if fields}


class TextsForm(PerLanguageForm):
    seconds = forms.IntegerField(min_value=1, max_value=600, label="Seconds per frame")
    max_points = forms.IntegerField(min_value=1, max_value=30, label="Points per frame")
    languages = forms.MultipleChoiceField(choices=LANGUAGES, widget=forms.CheckboxSelectMultiple)

    def __init__(self, study: Study, data: Any) -> None:
        initial = {**study.conditions.values("seconds", "max_points")[0], "languages": study.languages}
        super().__init__(data, initial=initial, label_suffix="")
        self.study = study
        if study.has_clips:
            del self.fields["seconds"]
            self.fields["max_points"] = forms.IntegerField(
                min_value=1,
                max_value=30,
                required=False,
                label="Points per clip",
                help_text="Empty for no limit.",
            )
            self.initial["max_points"] = initial["max_points"] or None
        if not study.condition.takes_points:
            del self.fields["max_points"]
        for language in LANGUAGES:
            for name, (label, rows, limit) in TEXTS.items():
                current = own_texts(study, language)[name].strip()
                self.fields[f"{name}_{language}"] = MultilineField(
                    rows, label=label, max_length=limit, initial=current
                )

    def save(self, actor: object) -> None:
        study, given = self.study, self.cleaned_data
        texts = {language: {name: given[f"{name}_{language}"] for name in TEXTS} for language in LANGUAGES}
        # A title that was never translated follows the main one.
        for language in LANGUAGES.keys() - {study.languages[0], given["languages"][0]}:
            if "title" not in study.texts.get(language, {}) and f"title_{language}" not in self.changed_data:
                del texts[language]["title"]
        set_limits_and_texts(
            study,
            actor,
            limits={name: given[name] or 0 for name in ("seconds", "max_points") if name in given},
            languages=given["languages"],
            texts=texts,
            changed=[name.replace("_", " ") for name in self.changed_data],
        )


class GroupingForm(EditForm):
    def __init__(self, study: Study, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        choices = [
            (
                question.name,
                [(f"{question.key}:{value}", f"{question.name}: {value}") for value in question.values],
            )
            for question in study.questions.filter(kind=Question.Kind.SINGLE)
        ]
        initial = f"{study.group_by}:{study.reference_group}"
        self.fields["reference"] = forms.ChoiceField(
            choices=choices, initial=initial, label="Reference group"
        )
