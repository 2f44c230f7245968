"""The forms for texts, limits and questions. Each has a set of fields per language."""

from itertools import count
from typing import Any

from django import forms
from django.db.models import Max
from django.utils.text import slugify

from survey.readings.models import NO_GROUP
from survey.studies.models import LANGUAGES, Question, Study
from survey.studies.texts import catalogue, own_texts

MAX_CHOICES = 300
TEXTS = {
    "title": ("Title", 0, 200),
    "target": ("What readers look for", 0, 40),
    "targets": ("The same, in the plural", 0, 40),
    "information": ("Information", 12, 20_000),
    "consent": ("Consent", 2, 5_000),
    "instructions": ("Instructions", 9, 10_000),
}


class Lines(forms.CharField):
    """Browsers send line ends as CR LF, which would make an untouched text look changed."""

    def __init__(self, rows: int, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}) if rows else None, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class PerLanguageForm(forms.Form):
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
        initial = {"seconds": study.seconds, "max_points": study.max_points, "languages": study.languages}
        super().__init__(data, initial=initial, label_suffix="")
        self.study = study
        for language in LANGUAGES:
            for name, (label, rows, limit) in TEXTS.items():
                current = own_texts(study, language)[name].strip()
                self.fields[f"{name}_{language}"] = Lines(
                    rows, label=label, max_length=limit, initial=current
                )

    def save(self) -> None:
        study, given = self.study, self.cleaned_data
        study.seconds, study.max_points, study.languages = (
            given["seconds"],
            given["max_points"],
            given["languages"],
        )
        old_title, study.title = study.title, given[f"title_{study.languages[0]}"]
        study.texts = {}
        for language in LANGUAGES:
            # A title that was never translated follows the main one.
            stock = {name: [text.strip()] for name, text in catalogue(language)["study"].items()}
            stock["title"] += [old_title, study.title]
            own = {name: given[f"{name}_{language}"] for name in TEXTS}
            study.texts[language] = {name: text for name, text in own.items() if text not in stock[name]}
        study.save(update_fields=["seconds", "max_points", "languages", "title", "texts"])


class QuestionForm(PerLanguageForm):
    name = forms.CharField(max_length=40, label="Short name", help_text="For tables and files, such as Role.")
    kind = forms.ChoiceField(choices=Question.Kind.choices, label="Answer")
    stage = forms.ChoiceField(choices=Question.Stage.choices, label="Asked")
    required = forms.BooleanField(required=False, label="Readers must answer")

    def __init__(self, study: Study, question: Question | None, data: Any) -> None:
        self.study, self.question = study, question or Question(study=study, prompt={})
        super().__init__(
            data, initial={name: getattr(self.question, name) for name in self.base_fields}, label_suffix=""
        )
        for language in study.languages:
            first = language == study.languages[0]
            self.fields[f"prompt_{language}"] = forms.CharField(
                label="Question",
                max_length=500,
                required=first,
                initial=self.question.prompt.get(language),
                help_text="" if first else f"If empty, readers see the {LANGUAGES[study.languages[0]]}.",
            )
            labels = "\n".join(choice["label"].get(language, "") for choice in self.question.choices).strip()
            self.fields[f"choices_{language}"] = Lines(
                6, label="Choices, one a line", required=False, initial=labels
            )

    def clean(self) -> None:
        given, first = self.cleaned_data, self.study.languages[0]
        if given.get("kind") != Question.Kind.SINGLE and self.question.key == self.study.group_by:
            self.add_error("kind", "This question groups the baselines, so it must stay a single choice.")
        self.choices: list[dict[str, Any]] = []
        if given.get("kind") not in (Question.Kind.SINGLE, Question.Kind.MULTIPLE):
            return
        lines = {
            language: [
                line.strip() for line in given.get(f"choices_{language}", "").split("\n") if line.strip()
            ]
            for language in self.study.languages
        }
        # A choice keeps its name in files only while its wording stands.
        known = {choice["label"].get(first): choice["value"] for choice in self.question.choices}
        values = [known.get(label, label) for label in lines[first]]
        if not 2 <= len(values) <= MAX_CHOICES or len(
            {value.casefold() for value in values} - {NO_GROUP.casefold()}
        ) < len(values):
            self.add_error(
                f"choices_{first}", f'Give 2 to {MAX_CHOICES} different choices, other than "{NO_GROUP}".'
            )
        for language, own in lines.items():
            if own and (len(own) != len(values) or max(map(len, own)) > 200):
                self.add_error(
                    f"choices_{language}",
                    f"Give {len(values)} choices in the same order, of up to 200 characters.",
                )
        if self.errors:
            return
        if self.question.key == self.study.group_by and self.study.reference_group not in values:
            self.study.reference_group = values[-1]
        self.choices = [
            {"value": value, "label": {language: own[index] for language, own in lines.items() if own}}
            for index, value in enumerate(values)
        ]

    def save(self) -> None:
        question, study = self.question, self.study
        for name in self.base_fields:
            setattr(question, name, self.cleaned_data[name])
        question.prompt = {language: self.cleaned_data[f"prompt_{language}"] for language in study.languages}
        question.choices = self.choices
        if not question.key:
            stem, taken = (
                slugify(question.name)[:35] or "question",
                set(study.questions.values_list("key", flat=True)),
            )
            question.key = next(
                key for n in count(1) if (key := stem if n == 1 else f"{stem}-{n}") not in taken
            )
            question.place = (study.questions.aggregate(last=Max("place"))["last"] or 0) + 1
        question.save()
        study.quotas = {
            group: quota for group, quota in study.quotas.items() if group in study.grouping.values
        }
        study.save(update_fields=["reference_group", "quotas"])


class GroupingForm(forms.Form):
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
