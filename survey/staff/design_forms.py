"""The forms for texts, limits and the grouping."""

from functools import cached_property
from typing import Any

from django import forms

from survey.staff.forms import EditForm, MultilineField
from survey.studies.editing import set_limits_and_texts
from survey.studies.languages import base_of, tickable_languages
from survey.studies.models import Question, Study
from survey.studies.texts import main_language, own_texts
from survey.studies.wording import texts_of


class PerLanguageForm(EditForm):
    """A field whose name ends in "_" and a language's code belongs to that language."""

    study: Study

    @cached_property
    def names(self) -> dict[str, str]:
        return tickable_languages(self.study)

    def general(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.rpartition("_")[2] not in self.names]

    def by_language(self) -> dict[str, list[forms.BoundField]]:
        found: dict[str, list[forms.BoundField]] = {}
        for field in self:
            if (code := field.name.rpartition("_")[2]) in self.names:
                field.field.widget.attrs |= {"lang": code, "dir": "auto"}
                found.setdefault(self.names[code], []).append(field)
        return found


class TextsForm(PerLanguageForm):
    seconds = forms.IntegerField(min_value=1, max_value=600, label="Seconds per frame")
    max_points = forms.IntegerField(min_value=1, max_value=30, label="Points per frame")
    languages = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)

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
        ticks: Any = self.fields["languages"]
        ticks.choices = self.names
        # A language with no shipped words has a page of its own, on which these are its originals.
        self.written = list(filter(base_of, study.languages)) or ["en"]
        self.shown = texts_of(study)
        for language in self.written:
            own = own_texts(study, language)
            for name, (label, rows, limit) in self.shown.items():
                current = own[name].strip()
                self.fields[f"{name}_{language}"] = MultilineField(
                    rows, label=label, max_length=limit, initial=current
                )

    def save(self, actor: object) -> None:
        study, given = self.study, self.cleaned_data
        texts = {
            language: {name: given[f"{name}_{language}"] for name in self.shown} for language in self.written
        }
        # A title that was never translated follows the main one.
        main = next((code for code in self.names if code in given["languages"] and base_of(code)), "en")
        for language in texts.keys() - {main_language(study), main}:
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
                [
                    (f"{question.key}:{value}", f"{question.name}: {name}")
                    for value, name in question.names.items()
                    if value not in question.screens_out
                ],
            )
            for question in study.questions.filter(kind=Question.Kind.SINGLE)
        ]
        initial = f"{study.group_by}:{study.reference_group}"
        self.fields["reference"] = forms.ChoiceField(
            choices=choices, initial=initial, label="Reference group"
        )
