"""The part of a question's form that is not wording: its range, its "other", its screening and its condition."""

from typing import Any

from django import forms

from survey.staff.design_forms import PerLanguageForm
from survey.staff.forms import MultilineField
from survey.studies.models import Question
from survey.studies.question_logic import WITH_CHOICES, can_control
from survey.studies.texts import translated

# A reader can type 12 digits.
LARGEST = 10**12 - 1
RANGE = ("minimum", "maximum", "whole")
OUTDATED = {"invalid_choice": "That question was changed after you opened this page. Choose again."}
RULES = (*RANGE, "other", "screens_out", "shown_if", "shown_for")


def _limit(label: str) -> forms.FloatField:
    return forms.FloatField(label=label, required=False, min_value=-LARGEST, max_value=LARGEST)


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


class RulesForm(PerLanguageForm):
    minimum = _limit("Lowest allowed")
    maximum = _limit("Highest allowed")
    whole = forms.BooleanField(required=False, label="Whole numbers only")
    other = forms.BooleanField(required=False, label='The last choice is an "other", with a box to type in')
    screens_out = MultilineField(
        2,
        required=False,
        label="Answers that end the study",
        help_text="For screening. Those who give one are thanked and counted, and go no further.",
    )
    shown_if = forms.ChoiceField(required=False, label="Shown", error_messages=OUTDATED)
    shown_for = forms.MultipleChoiceField(
        required=False,
        label="If the answer is any of",
        widget=forms.CheckboxSelectMultiple,
        error_messages=OUTDATED,
    )

    def show_rules(self, question: Question, others: list[Question], language: str) -> None:
        def wording(of: Question) -> dict[str, str]:
            return {one["value"]: translated(one["label"], language) for one in of.choices}

        controls = [one for one in others if can_control(one)]
        fields: Any = self.fields
        fields["shown_if"].choices = [
            ("", "To everyone"),
            *((one.key, f"Only after an answer to {one.name}") for one in controls),
        ]
        fields["shown_for"].choices = [
            (f"{one.key}:{value}", words)
            for one in controls
            for value, words in wording(one).items()
            if value not in one.screens_out
        ]
        limits = {"minimum": question.minimum, "maximum": question.maximum}
        self.initial = {
            **self.initial,
            **{
                name: int(limit) if limit is not None and limit.is_integer() else limit
                for name, limit in limits.items()
            },
            "whole": question.whole,
            "other": bool(question.other),
            "screens_out": "\n".join(wording(question)[value] for value in question.screens_out),
            "shown_if": question.shown_if,
            "shown_for": [f"{question.shown_if}:{value}" for value in question.shown_for],
        }

    def clean_rules(self, draft: Question, values: dict[str, str], renamed: dict[str, str]) -> None:
        """Give the draft the rules that its kind can have.

        `values` gives a choice's value by its wording, old or new, and `renamed` the new value by the old.
        """
        self._range(draft)
        self._other(draft, renamed)
        self._screening(draft, values)
        draft.shown_if = self.cleaned_data.get("shown_if", "")
        ticked = (one.partition(":") for one in self.cleaned_data.get("shown_for", []))
        draft.shown_for = [value for key, _, value in ticked if key == draft.shown_if]
        if draft.shown_if and not draft.shown_for:
            self.add_error("shown_for", "Tick the answers after which this question is shown.")

    def _range(self, draft: Question) -> None:
        given = self.cleaned_data if draft.kind == Question.Kind.NUMBER else {}
        draft.minimum, draft.maximum, draft.whole = (
            given.get("minimum"),
            given.get("maximum"),
            bool(given.get("whole")),
        )
        if draft.minimum is not None and draft.maximum is not None and draft.minimum >= draft.maximum:
            self.add_error("maximum", "It must be above the lowest.")
        for name, limit in (("minimum", draft.minimum), ("maximum", draft.maximum)):
            if draft.whole and limit is not None and not limit.is_integer():
                self.add_error(name, "Give a whole number, as readers must.")

    def _other(self, draft: Question, renamed: dict[str, str]) -> None:
        had = renamed.get(draft.other, draft.other)
        draft.other = (
            draft.values[-1] if self.cleaned_data.get("other") and draft.kind in WITH_CHOICES else ""
        )
        if draft.other and had and had != draft.other:
            self.add_error("other", f'"{had}" had the box. Keep it as the last choice, or untick this.')

    def _screening(self, draft: Question, values: dict[str, str]) -> None:
        lines = (
            lines_of(self.cleaned_data.get("screens_out", "")) if draft.kind == Question.Kind.SINGLE else []
        )
        ending = {values.get(line) for line in lines}
        draft.screens_out = [value for value in draft.values if value in ending]
        if unknown := [line for line in lines if line not in values]:
            self.add_error("screens_out", f'"{unknown[0]}" is not one of the choices.')
        elif lines and len(ending) == len(draft.choices):
            self.add_error("screens_out", "Every answer would end the study. Leave one that goes on.")
        elif draft.other in ending:
            self.add_error(
                "screens_out", "What is typed would not be kept, so this choice cannot have a box."
            )
        if lines and draft.stage != Question.Stage.BEFORE:
            self.add_error("stage", "A question that can end the study must be asked first.")
        if lines and not draft.required:
            self.add_error("required", "A question that can end the study must be answered.")
