"""The page of subgroups, where a researcher also adds columns and puts numbers in ranges."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from survey.staff.access import editor_view, locked, study_view
from survey.staff.forms import EditForm, require_valid
from survey.staff.results import results_page
from survey.studies import frame_columns
from survey.studies.models import Study


class CutPointsForm(EditForm):
    starts = forms.CharField(required=False, max_length=200, widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, study: Study, column: str, **options: Any) -> None:
        super().__init__(initial={"starts": frame_columns.written_cut_points(study, column)}, **options)


@study_view
def subgroups(request: HttpRequest, study: Study) -> HttpResponse:
    columns = frame_columns.given_columns(list(study.frames))
    numeric = [
        (column, CutPointsForm(study, column.name, auto_id=f"%s-{at}"))
        for at, column in enumerate(columns)
        if column.numbers and (len(column.values) > 2 or column.name in study.cut_points)
    ]
    return results_page(request, study, "subgroups", "subgroups", has_columns=bool(columns), numeric=numeric)


@editor_view
@require_POST
@locked
def cut_points(request: HttpRequest, study: Study) -> HttpResponse:
    column = request.POST.get("column", "")
    require_valid(form := CutPointsForm(study, column, data=request.POST))
    did = "Nothing was changed"
    if form.has_changed():
        did = frame_columns.set_cut_points(study, column, form.cleaned_data["starts"], request.user)
    messages.success(request, f"{did}.")
    return redirect("staff:subgroups", study.slug)
