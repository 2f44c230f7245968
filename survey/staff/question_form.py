"""The form for one question. The reference group, quotas and answers follow a choice that is reworded."""

from typing import Any

from django import forms

from survey.readings.models import NO_GROUP
from survey.staff.design_forms import PerLanguageForm
from survey.staff.forms import MultilineField
from survey.studies import questions
from survey.studies.choices import follow
from survey.studies.models import LANGUAGES, Question, Study
from survey.studies.texts import translated

MAX_CHOICES = 300
MAX_LABEL = 200


class QuestionForm(PerLanguageForm):
    name = forms.CharField(max_length=40, label="Short name", help_text="For tables and files, such as Role.")
    kind = forms.ChoiceField(choices=Question.Kind.choices, label="Answer")
    stage = forms.ChoiceField(label="Asked")
    required = forms.BooleanField(required=False, label="Readers must answer")

    def __init__(self, study: Study, question: Question | None, data: Any) -> None:
        self.study, self.question, self.sent = study, question or Question(study=study, prompt={}), data
        super().__init__(
            data, initial={name: getattr(self.question, name) for name in self.base_fields}, label_suffix=""
        )
        stage: Any = self.fields["stage"]
        stage.choices = {value: f"{value.title()} the {study.noun}s" for value in Question.Stage.values}
        self.first, self.is_grouping = study.languages[0], self.question.key == study.group_by
        self.before = {translated(one["label"], self.first): one for one in self.question.choices}
        for language in study.languages:
            first, prompt = language == self.first, self.question.prompt
            self.fields[f"prompt_{language}"] = forms.CharField(
                label="Question",
                max_length=500,
                required=first,
                initial=translated(prompt, language) if first else prompt.get(language),
                help_text="" if first else f"If empty, readers see the {LANGUAGES[self.first]}.",
            )
            labels = [one["label"] for one in self.question.choices]
            worded = first or any(language in label for label in labels)
            self.fields[f"choices_{language}"] = MultilineField(
                6,
                label="Choices, one a line",
                required=False,
                initial="\n".join(translated(label, language) for label in labels) if worded else "",
            )

    def clean(self) -> None:
        given = self.cleaned_data
        self.choices: list[dict[str, Any]] = []
        self.renamed: dict[str, str] = {}
        self.reference, self.quotas = self.study.reference_group, self.study.quotas
        if self.is_grouping and given.get("kind") != Question.Kind.SINGLE:
            self.add_error("kind", "This question groups the baselines, so it must stay a single choice.")
        if self.is_grouping and self.study.quotas and given.get("stage") == Question.Stage.AFTER:
            self.add_error(
                "stage", f"Its groups have quotas, which need the answer before the {self.study.noun}s."
            )
        if given.get("kind") not in (Question.Kind.SINGLE, Question.Kind.MULTIPLE):
            return
        lines = self._lines(self.first)
        # A choice keeps its name in files only while its wording stands.
        values = {line: self.before[line]["value"] if line in self.before else line for line in lines}
        different = {value.casefold() for value in values.values()} - {NO_GROUP.casefold()}
        if not 2 <= len(lines) <= MAX_CHOICES or len(different) < len(lines):
            self.add_error(
                f"choices_{self.first}",
                f'Give 2 to {MAX_CHOICES} different choices, other than "{NO_GROUP}".',
            )
            return
        if max(map(len, lines)) > MAX_LABEL:
            self.add_error(f"choices_{self.first}", f"A choice can have up to {MAX_LABEL} characters.")
            return
        became = follow(list(self.before), lines)
        if self.is_grouping:
            self._follow_groups(became, values)
        self.renamed = {self.before[was]["value"]: values[now] for was, now in became.items() if was != now}
        labels: dict[str, dict[str, str]] = {line: {} for line in lines} | {
            now: dict(self.before[was]["label"]) for was, now in became.items()
        }
        for language in self.study.languages:
            self._word(labels, language, any_new=len(became) < len(lines))
        self.choices = [{"value": values[line], "label": labels[line]} for line in lines]

    def _lines(self, language: str) -> list[str]:
        lines = self.cleaned_data.get(f"choices_{language}", "").split("\n")
        return [line.strip() for line in lines if line.strip()]

    def _word(self, labels: dict[str, dict[str, str]], language: str, any_new: bool) -> None:
        name, own = f"choices_{language}", self._lines(language)
        # A translation that was left alone moves with its choice, rather than staying on its line.
        if language != self.first and own and name not in self.changed_data:
            if any_new:
                self.add_error(
                    name,
                    f"Give {len(labels)} choices in the same order, since some are new. Or leave this empty.",
                )
        elif not own:
            for label in labels.values():
                label.pop(language, None)
        elif not len(own) == len(set(own)) == len(labels) or max(map(len, own)) > MAX_LABEL:
            self.add_error(
                name,
                f"Give {len(labels)} choices in the same order, all different, of up to {MAX_LABEL} characters.",
            )
        else:
            for label, words in zip(labels.values(), own, strict=True):
                label[language] = words

    def _follow_groups(self, became: dict[str, str], values: dict[str, str]) -> None:
        """Find the reference group and the quotas among the new choices. Where `became` does not tell, ask."""
        self.reference, self.quotas = "", {}
        for index, (was, choice) in enumerate(self.before.items()):
            is_reference = choice["value"] == self.study.reference_group
            quota, now = self.study.quotas.get(choice["value"]), became.get(was)
            unclaimed = [line for line in values if line not in became.values()]
            if not now and is_reference:
                label = f'"{was}" was the reference group. Which is it now?'
                now = self._ask(index, label, {line: line for line in values})
            elif not now and quota and unclaimed:
                label = f'"{was}" had a quota of {quota}. Which choice is it now?'
                now = self._ask(
                    index, label, {line: line for line in unclaimed} | {NO_GROUP: "None: it is gone"}
                )
            if now in unclaimed:
                became[was] = now
            if now and is_reference:
                self.reference = values[now]
            if quota and was in became:
                self.quotas[values[became[was]]] = quota

    def _ask(self, index: int, label: str, options: dict[str, str]) -> str | None:
        name = f"became-{index}"
        self.fields[name] = forms.ChoiceField(label=label, choices={"": "Choose…"} | options)
        answer = self.data[name] = self.sent.get(name)  # type: ignore[index]
        if answer in options:
            return answer
        self.add_error(name, "Choose, then save again.")
        return None

    def save(self, actor: object) -> str:
        """Store the question, and return what was done in words."""
        question, given = self.question, self.cleaned_data
        for name in self.base_fields:
            setattr(question, name, given[name])
        question.prompt |= {language: given[f"prompt_{language}"] for language in self.study.languages}
        question.choices = self.choices
        return questions.save(question, self.renamed, self.reference, self.quotas, actor)
