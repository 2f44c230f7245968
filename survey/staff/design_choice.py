"""Choosing a design by the question that it answers."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from survey.staff.access import editor_view, locked, study_page
from survey.staff.forms import EditForm
from survey.studies import design_editing, designs, duration
from survey.studies.lifecycle import is_frozen
from survey.studies.models import Design, Study

# Each design's question, and what its readers do.
WORDS: dict[str, tuple[str, str]] = {
    Design.SINGLE: (
        "How well do readers do, and does a model match them?",
        "Each reader sees every {noun} once.",
    ),
    Design.CROSSOVER: (
        "Does AI help readers?",
        "Each reader sees every {noun} twice: with the AI's prompts and without. Chance decides which comes first.",
    ),
    Design.SECOND_LOOK: (
        "Do readers change their answer when they see the AI's?",
        "On each {noun}, the reader answers alone. Then the AI's prompts appear, and they may change it.",
    ),
    Design.TRAINING: (
        "Does training help readers?",
        "A test, then teaching {noun}s that show the truth and your explanation, then the same test again.",
    ),
}
WAITS: dict[str, str] = {Design.CROSSOVER: "washout_days", Design.TRAINING: "posttest_days"}


def wait_for(study: Study, design: str) -> int:
    return designs.wait_of(study) if design == study.design else designs.WAIT_DAYS.get(design, 0)


def describe(study: Study, design: str) -> dict[str, Any]:
    """What designs/picture.html shows of a design, were it this study's."""
    question, course = WORDS[design]
    if design == Design.SINGLE and not study.condition.needs_masks:
        question = "How well do readers do?"
    wait = wait_for(study, design)
    minutes = duration.sittings_under(study, design, wait)
    name = Design(design).label
    return {
        "key": design,
        "name": name,
        "question": question,
        "course": course.format(noun=study.noun),
        "minutes": minutes,
        "wait": wait,
    }


class DesignForm(EditForm):
    design = forms.ChoiceField(choices=Design.choices)
    washout_days = forms.IntegerField(
        min_value=0,
        max_value=365,
        label="Days between the two readings",
        help_text="The washout, in which readers forget what they saw. Two weeks or more is usual.",
    )
    posttest_days = forms.IntegerField(
        min_value=0,
        max_value=365,
        label="Days before the post-test",
        help_text="With 0, it follows the teaching at once.",
    )

    def __init__(self, study: Study, data: Any) -> None:
        initial = {
            "design": study.design,
            **{field: wait_for(study, design) for design, field in WAITS.items()},
        }
        super().__init__(data, initial=initial, label_suffix="")
        self.study, self.sent = study, data

    def clean(self) -> None:
        """The page hides the other designs' settings, so what they hold must not matter."""
        for design, field in WAITS.items():
            if design != self.cleaned_data.get("design"):
                self.errors.pop(field, None)
                if design == self.sent.get("design") and self._was_edited(field):
                    self.add_error(
                        "design",
                        "The design was changed after you opened the page, so nothing was saved. Choose again.",
                    )

    def _was_edited(self, field: str) -> bool:
        return bool(self.sent.get(field) != self.sent.get(self.add_initial_prefix(field)))

    def save(self, actor: object) -> None:
        given, design = self.cleaned_data, self.cleaned_data["design"]
        design_editing.set_design(self.study, design, given[WAITS[design]] if design in WAITS else 0, actor)


def design_page(request: HttpRequest, study: Study, page: str, **context: Any) -> HttpResponse:
    """The design, the task and the teaching frames share a menu, under the Overview."""
    piloted = study.invitations.filter(pilot=True, revoked=False).exists()
    shared = {"section": page, "frozen": is_frozen(study), "piloted": piloted}
    return study_page(request, study, f"designs/{page}", "home", **shared, **context)


def say_saved(request: HttpRequest, study: Study, what: str) -> None:
    messages.success(request, what)
    rewritten = sorted(
        {"information", "instructions"} & {name for own in study.texts.values() for name in own}
    )
    if rewritten and not is_frozen(study):
        messages.warning(
            request,
            f"Your own {' and '.join(rewritten)} did not change with it. Check the wording, under Texts and questions.",
        )


@editor_view
@locked
def choose(request: HttpRequest, study: Study) -> HttpResponse:
    form = DesignForm(study, request.POST or None)
    if form.is_valid():
        removed = study.removes_outliers
        form.save(request.user)
        rule = f" The outlier rule is now {'off' if removed else 'on'}." * (removed != study.removes_outliers)
        say_saved(request, study, f"Saved. The design is: {study.get_design_display().lower()}.{rule}")
        return redirect("staff:home", study.slug)
    offered = [describe(study, design) for design in ([study.design] if is_frozen(study) else Design.values)]
    return design_page(request, study, "choose", form=form, offered=offered)
