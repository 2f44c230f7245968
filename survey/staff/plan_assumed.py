"""Planning from assumptions, which needs no study. The address holds them all, so a plan can be bookmarked."""

from contextlib import suppress
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from scoring.assumed.assumptions import AIMS, DEFAULTS, INPUTS, WHOLE, Assumptions
from scoring.assumed.sizing import StudySize
from scoring.errors import InputError
from scoring.stats.verdict import DECIDING
from survey.staff.access import staff_view

# The others are folded away, since few can guess them.
FIRST = (
    "clips",
    "endpoint",
    "errs_as_readers",
    "readers",
    "half_width",
    "margin",
    "advantage",
    "gain",
    "power",
    *DECIDING.values(),
)


class AssumptionsForm(forms.Form):
    """It has the fields that its aim uses. One that is not sent takes its default."""

    clips = forms.BooleanField(
        required=False, label="Readers watch clips", help_text="Sensitivity alone is planned for."
    )
    errs_as_readers = forms.BooleanField(
        required=False,
        label="The model errs as a reader does, and not on whole cases",
        help_text="That needs fewer cases, but leaves far less power if it is untrue.",
    )
    endpoint = forms.ChoiceField(
        choices={key: name.title() for key, name in DECIDING.items()}, label="Main endpoint"
    )

    def __init__(self, sent: dict[str, Any]) -> None:
        defaults = {name: getattr(DEFAULTS, name) for name in ("endpoint", *INPUTS)}
        super().__init__(
            {name: f"{value:g}" if name in INPUTS else value for name, value in defaults.items()} | sent,
            label_suffix="",
        )
        self.aim = sent["aim"] if sent.get("aim") in AIMS else DEFAULTS.aim
        for name, about in INPUTS.items():
            kind: Any = forms.IntegerField if name in WHOLE else forms.FloatField
            source = f" The default, {defaults[name]:g}, is {about.source}." if about.source else ""
            self.fields[name] = kind(
                min_value=about.least, max_value=about.most, label=about.label, help_text=about.help + source
            )
        if self.aim == "model":
            del self.fields["clips"]
        plan = Assumptions(aim=self.aim)
        with suppress(InputError):
            clips = "clips" in self.fields and bool(self["clips"].value())
            plan = Assumptions(aim=self.aim, clips=clips, endpoint=self.data["endpoint"])
        self.fields = {name: field for name, field in self.fields.items() if plan.uses(name)}

    def clean(self) -> None:
        if not self.errors:
            try:
                self.size = StudySize(Assumptions(aim=self.aim, **self.cleaned_data))
            except InputError as error:
                self.add_error(None, str(error))

    def first(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in FIRST]

    def folded(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in FIRST]

    def is_unfolded(self) -> bool:
        return bool(self.errors) or any(
            self.cleaned_data[field.name] != getattr(DEFAULTS, field.name) for field in self.folded()
        )


@staff_view
def plan(request: HttpRequest) -> HttpResponse:
    form = AssumptionsForm(request.GET.dict())
    return render(
        request, "staff/plan.html", {"form": form, "aims": AIMS, "size": form.is_valid() and form.size}
    )
