"""How many readers and cases a next study needs."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from scoring.errors import InputError
from scoring.paired_planning import DIFFERENCE, PairedPlan
from scoring.planning import ADVANTAGE, HALF_WIDTH, POWER, USUAL_READERS, Plan
from scoring.stats.components import Components
from survey.results.captions import METRIC_LABELS
from survey.results.freshness import Freshness
from survey.results.models import Layer
from survey.staff.access import study_view
from survey.staff.plan_assumed import AssumptionsForm
from survey.staff.results import results_page
from survey.studies.models import Design, Study


class PlanningForm(forms.Form):
    half_width = forms.FloatField(
        min_value=0.1, max_value=50, initial=round(HALF_WIDTH), label="Interval: ± points"
    )
    power = forms.FloatField(min_value=1, max_value=99, initial=round(100 * POWER), label="Power, %")
    advantage = forms.FloatField(
        min_value=-50, max_value=50, initial=round(ADVANTAGE), label="The model is truly better by, points"
    )
    errs_as_readers = AssumptionsForm.base_fields["errs_as_readers"]


class PairedPlanningForm(forms.Form):
    difference = forms.FloatField(
        min_value=0.1, max_value=100, initial=round(DIFFERENCE), label="Difference to detect, points"
    )
    power = PlanningForm.base_fields["power"]


def stored_plan(stored: dict[str, Any]) -> Plan:
    stored["components"] = {name: Components(**own) for name, own in stored["components"].items()}
    return Plan(**stored)


@study_view
def planning(request: HttpRequest, study: Study) -> HttpResponse:
    is_paired = study.design != Design.SINGLE
    kind = PairedPlanningForm if is_paired else PlanningForm
    defaults = {name: field.initial for name, field in kind.base_fields.items()}
    form = kind(defaults | request.GET.dict(), label_suffix="")
    result = Freshness.of(study, Layer.STATISTICS).result
    stored = result.summary["plan"] if result else ""
    if isinstance(stored, str):
        context: dict[str, Any] = {"why": stored}
    else:
        context = _paired(stored, form) if is_paired else _against_a_model(stored, form, study.margin)
    template = "paired_planning" if is_paired else "planning"
    return results_page(request, study, "planning", template, form=form, **context)


def _against_a_model(stored: dict[str, Any], form: forms.Form, margin: float) -> dict[str, Any]:
    plan = stored_plan(stored)
    if not form.is_valid():
        return {"plan": plan}
    width, power, advantage, errs_as_readers = (form.cleaned_data[name] for name in form.fields)
    if errs_as_readers:
        plan = plan.erring_as_readers()
    try:
        rows = plan.table(width, power / 100, margin, advantage)
    except InputError as error:
        return {"plan": plan, "why": str(error)}
    return {"plan": plan, "rows": rows, "why": plan.ceiling(advantage)}


def _paired(stored: dict[str, Any], form: forms.Form) -> dict[str, Any]:
    """`stored` has a plan for each primary endpoint, or why there is none."""
    # PostgreSQL keeps JSON's keys in an order of its own.
    named = {label.name: stored[metric] for metric, label in METRIC_LABELS.items() if metric in stored}
    plans = {name: PairedPlan(**own) for name, own in named.items() if isinstance(own, dict)}
    whys: dict[str, list[str]] = {}
    for name, own in named.items():
        if isinstance(own, str):
            whys.setdefault(own, []).append(name)
    rows = []
    if form.is_valid():
        difference, power = form.cleaned_data["difference"], form.cleaned_data["power"] / 100
        rows = [
            (readers, [plan.cases_for_power(readers, difference, power) for plan in plans.values()])
            for readers in USUAL_READERS
        ]
    pilot = max(plans.values(), key=lambda plan: plan.readers, default=None)
    return {"pilot": pilot, "endpoints": list(plans), "whys": list(whys.items()), "rows": rows}
