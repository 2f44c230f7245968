"""The form for one question. The reference group, quotas, conditions and answers follow a choice that is reworded."""

from copy import copy
from typing import Any

from django import forms

from scoring.files.characters import normalise_label
from survey.readings.models import NO_GROUP
from survey.staff.forms import MultilineField
from survey.staff.question_rules import RULES, RulesForm, lines_of
from survey.studies import question_logic, questions
from survey.studies.choices import follow
from survey.studies.models import DEFAULT_LANGUAGES, Question, Study
from survey.studies.texts import translated

BASICS = ("name", "kind", "stage", "required")
LISTS = {"rows": "Rows, one a line", "choices": "Choices, one a line"}
MAX_CHOICES = 300
MAX_ROWS = 30
# From 0 to 10.
MAX_SCALE = 11
MAX_LABEL = 200

# A choice or a row, with its `value` and its `label` in each language.
Item = dict[str, Any]


class QuestionForm(RulesForm):
    name = forms.CharField(max_length=40, label="Short name", help_text="For tables and files, such as Role.")
    kind = forms.ChoiceField(choices=Question.Kind.choices, label="Answer")
    stage = forms.ChoiceField(label="Asked")
    required = forms.BooleanField(required=False, label="Readers must answer")

    def __init__(self, study: Study, question: Question | None, data: Any) -> None:
        self.study, self.question, self.sent = study, question or Question(study=study, prompt={}), data
        super().__init__(
            data, initial={name: getattr(self.question, name) for name in BASICS}, label_suffix=""
        )
        stage: Any = self.fields["stage"]
        stage.choices = {one.value: f"{one.title()} the {study.noun}s" for one in question_logic.ASKED}
        self.first, self.is_grouping = study.languages[0], self.question.key == study.group_by
        self.all = list(study.questions.all())
        self.show_rules(self.question, [one for one in self.all if one != question], self.first)
        self.before = {
            name: {translated(one["label"], self.first): one for one in getattr(self.question, name)}
            for name in LISTS
        }
        for language in study.languages:
            first, prompt = language == self.first, self.question.prompt
            self.fields[f"prompt_{language}"] = forms.CharField(
                label="Question",
                max_length=500,
                required=first,
                initial=translated(prompt, language) if first else prompt.get(language),
                widget=forms.TextInput({} if first else {"placeholder": self._if_empty(language)}),
            )
            for name, heading in LISTS.items():
                labels = [one["label"] for one in getattr(self.question, name)]
                worded = first or any(language in label for label in labels)
                self.fields[f"{name}_{language}"] = MultilineField(
                    6,
                    label=heading,
                    required=False,
                    initial="\n".join(translated(label, language) for label in labels) if worded else "",
                )

    def general(self) -> list[forms.BoundField]:
        return [field for field in super().general() if field.name not in RULES]

    def clean_name(self) -> str:
        name = str(self.cleaned_data["name"])
        others = (one for one in self.all if one != self.question and name != self.question.name)
        if twin := next((one for one in others if normalise_label(one.name) == normalise_label(name)), None):
            raise forms.ValidationError(
                f'{"A field" if twin.is_field else "Another question"} is called "{twin}". Give this one another '
                "name, so that tables tell them apart."
            )
        return name

    def clean(self) -> None:
        given, draft = self.cleaned_data, copy(self.question)
        self.draft = draft
        self.renamed: dict[str, str] = {}
        self.reference, self.quotas = self.study.reference_group, self.study.quotas
        for name in BASICS:
            setattr(draft, name, given.get(name))
        if self.is_grouping and draft.kind != Question.Kind.SINGLE:
            self.add_error("kind", "This question groups the baselines, so it must stay a single choice.")
        if self.is_grouping and self.study.quotas and draft.stage == Question.Stage.AFTER:
            self.add_error(
                "stage", f"Its groups have quotas, which need the answer before the {self.study.noun}s."
            )
        is_grid = draft.kind == Question.Kind.GRID
        draft.rows = self._items("rows", 1, MAX_ROWS)[0] if is_grid else []
        draft.choices = []
        became: dict[str, str] = {}
        if is_grid or draft.kind in question_logic.WITH_CHOICES:
            draft.choices, became = self._items("choices", 2, MAX_SCALE if is_grid else MAX_CHOICES)
        if self.errors:
            return
        values = {one["label"][self.first]: one["value"] for one in draft.choices}
        before = self.before["choices"]
        self.renamed = {before[was]["value"]: values[now] for was, now in became.items() if was != now}
        self.clean_rules(draft, {was: values[now] for was, now in became.items()} | values, self.renamed)
        if not self.errors:
            self._check_with_the_others()

    def _check_with_the_others(self) -> None:
        draft = self.draft
        after = [draft if one == draft else one for one in self.all] if draft.key else [*self.all, draft]
        question_logic.follow_choices(after, draft.key, self.renamed)
        for fault in question_logic.faults(after, self.study.group_by, self.reference):
            self.add_error(None, fault)

    def _items(self, name: str, least: int, most: int) -> tuple[list[Item], dict[str, str]]:
        """The choices or rows, and what each old wording has become."""
        before, lines = self.before[name], self._lines(name, self.first)
        # An item keeps its name in files only while its wording stands.
        values = {line: before[line]["value"] if line in before else line for line in lines}
        different = {value.casefold() for value in values.values()} - {NO_GROUP.casefold()}
        if not least <= len(lines) <= most or len(different) < len(lines):
            self.add_error(
                f"{name}_{self.first}", f'Give {least} to {most} different {name}, other than "{NO_GROUP}".'
            )
            return [], {}
        if max(map(len, lines)) > MAX_LABEL:
            self.add_error(f"{name}_{self.first}", f"A {name[:-1]} can have up to {MAX_LABEL} characters.")
            return [], {}
        became = follow(list(before), lines)
        if self.is_grouping and name == "choices":
            self._follow_groups(became, values)
        labels: dict[str, dict[str, str]] = {line: {} for line in lines} | {
            now: dict(before[was]["label"]) for was, now in became.items()
        }
        for language in self.study.languages:
            self._word(name, labels, language, any_new=len(became) < len(lines))
        items = [before.get(line, {}) | {"value": values[line], "label": labels[line]} for line in lines]
        return items, became

    def _if_empty(self, language: str) -> str:
        if language in DEFAULT_LANGUAGES:
            return f"If empty, readers see the {self.names[self.first]}."
        return "Needed before the study opens."

    def _lines(self, name: str, language: str) -> list[str]:
        return lines_of(self.cleaned_data.get(f"{name}_{language}", ""))

    def _word(self, items: str, labels: dict[str, dict[str, str]], language: str, any_new: bool) -> None:
        name, own = f"{items}_{language}", self._lines(items, language)
        # A translation that was left alone moves with its choice, rather than staying on its line.
        if language != self.first and own and name not in self.changed_data:
            if any_new:
                self.add_error(
                    name,
                    f"Give {len(labels)} {items} in the same order, since some are new. Or leave this empty.",
                )
        elif not own:
            for label in labels.values():
                label.pop(language, None)
        elif not len(own) == len(set(own)) == len(labels) or max(map(len, own)) > MAX_LABEL:
            self.add_error(
                name,
                f"Give {len(labels)} {items} in the same order, all different, of up to {MAX_LABEL} characters.",
            )
        else:
            for label, words in zip(labels.values(), own, strict=True):
                label[language] = words

    def _follow_groups(self, became: dict[str, str], values: dict[str, str]) -> None:
        """Find the reference group and the quotas among the new choices. Where `became` does not tell, ask."""
        self.reference, self.quotas = "", {}
        for index, (was, choice) in enumerate(self.before["choices"].items()):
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
        given = self.cleaned_data
        self.draft.prompt |= {language: given[f"prompt_{language}"] for language in self.study.languages}
        return questions.save(self.draft, self.renamed, self.reference, self.quotas, actor)
