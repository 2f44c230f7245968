"""The forms for what readers are asked on each frame."""

from hashlib import sha256
from typing import Any

from django import forms

from survey.staff.forms import EditForm
from survey.studies import design_editing, diagnoses
from survey.studies.languages import language_names
from survey.studies.models import Condition, Study
from survey.studies.texts import translated

RATINGS = {
    "": "Do not ask",
    Condition.Rating.POINT: "For each point that they marked",
    Condition.Rating.FRAME: "Once for each {noun}",
}


class TaskForm(EditForm):
    takes_points = forms.BooleanField(required=False, label="Readers mark each lesion with a point")
    rating = forms.ChoiceField(
        required=False, widget=forms.RadioSelect, label="Ask how sure they are of a lesion"
    )
    rating_levels = forms.IntegerField(
        min_value=2, max_value=9, label="Levels", help_text="Readers rate from 1 to this, which is 2 to 9."
    )
    diagnosis_seconds = forms.IntegerField(
        min_value=1,
        max_value=600,
        label="Seconds for a diagnosis",
    )

    def __init__(self, study: Study, data: Any) -> None:
        super().__init__(data, initial=study.conditions.values(*Condition.TASK)[0], label_suffix="")
        rating: Any = self.fields["rating"]
        rating.choices = {value: label.format(noun=study.noun) for value, label in RATINGS.items()}
        self.fields[
            "diagnosis_seconds"
        ].help_text = f"They start once the {study.noun} is covered. A time-out counts as no answer."
        self.study, found, used = study, diagnoses.columns(study), self.initial["diagnosis_column"]
        unfit = {name: why for name, own in found.items() if name != used and (why := diagnoses.unfit(own))}
        fit = {name: found.get(name, {}) for name in [*found, used] if name and name not in unfit}
        frames, self.unfit = study.shown_frames.count(), unfit.items()
        self.columns = [(name, own.items(), frames - sum(own.values())) for name, own in fit.items()]
        self.fields["diagnosis_column"] = forms.ChoiceField(
            choices=[(name, name) for name in ["", *fit]],
            required=False,
            error_messages={"invalid_choice": "That column has changed. Choose again."},
        )

    def clean(self) -> None:
        given = self.cleaned_data
        # The page hides the settings of what is not asked.
        for asked, setting in (("rating", "rating_levels"), ("diagnosis_column", "diagnosis_seconds")):
            if not given.get(asked):
                self.errors.pop(setting, None)
                given[setting] = self.initial[setting]
        if self.errors or given["takes_points"]:
            return
        if given["rating"] == Condition.Rating.POINT:
            self.add_error("rating", "To rate their points, readers must mark the lesions.")
        elif not (given["rating"] or given["diagnosis_column"]):
            self.add_error(None, "Readers need something to do. Ask for points, a rating or a diagnosis.")

    def save(self, actor: object) -> None:
        task = dict(self.cleaned_data)
        if any(value != self.initial[name] for name, value in task.items()):
            design_editing.set_task(self.study, task.pop("diagnosis_column"), task, actor)


class LabelsForm(EditForm):
    """A field is named after its diagnosis, not its place, so that it means the same in a stale tab."""

    def __init__(self, study: Study, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.study, self.names, first = study, language_names(study), study.languages[0]
        self.offered = {
            sha256(one["value"].encode()).hexdigest()[:8]: one for one in study.condition.diagnoses
        }
        for place, (key, one) in enumerate(self.offered.items(), 1):
            self.fields[f"place_{key}"] = forms.IntegerField(
                min_value=1, max_value=diagnoses.MOST, initial=place, label="Key"
            )
            for language in study.languages:
                self.fields[f"label_{key}_{language}"] = forms.CharField(
                    max_length=diagnoses.MAX_LABEL,
                    required=language == first,
                    initial=translated(one["label"], first)
                    if language == first
                    else one["label"].get(language),
                    label=self.names[language],
                )

    def rows(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (one["value"], [field for field in self if key in field.name])
            for key, one in self.offered.items()
        ]

    def clean(self) -> None:
        if self.errors:
            return
        given, languages, placed = self.cleaned_data, self.study.languages, []
        for was, (key, one) in enumerate(self.offered.items(), 1):
            label = one["label"] | {language: given[f"label_{key}_{language}"] for language in languages}
            choice = one | {"label": {code: text for code, text in label.items() if text}}
            # Of two with one key, the one that was moved there gets it.
            placed.append(((place := given[f"place_{key}"], place - was), choice))
        self.diagnoses = [choice for _, choice in sorted(placed, key=lambda pair: pair[0])]
        for language in languages:
            if len({translated(one["label"], language).casefold() for one in self.diagnoses}) < len(placed):
                self.add_error(None, f"Two diagnoses have the same label in {self.names[language]}.")


class ThresholdForm(EditForm):
    positive_diagnosis = forms.ChoiceField(
        required=False, label="Positive diagnosis", help_text="The one that must not be missed."
    )
    diagnosis_threshold = forms.FloatField(
        min_value=1,
        max_value=100,
        label="Threshold, in percent",
        help_text="For the accuracy and the NPV of answers given with high confidence.",
    )

    def __init__(self, study: Study, data: Any = None) -> None:
        super().__init__(
            data, initial={name: getattr(study, name) for name in self.base_fields}, label_suffix=""
        )
        field: Any = self.fields["positive_diagnosis"]
        field.choices = [("", "Not chosen"), *study.condition.diagnosis_names.items()]
