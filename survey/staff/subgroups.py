"""The page of subgroups, where a researcher also adds columns and puts numbers in ranges."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from survey.staff.access import editor_view, locked, study_view
from survey.staff.results import results_page
from survey.studies import frame_columns
from survey.studies.models import Study


@study_view
def subgroups(request: HttpRequest, study: Study) -> HttpResponse:
    columns = frame_columns.given_columns(list(study.frames))
    numeric = {
        column.name: (
            column.values[0],
            column.values[-1],
            frame_columns.written_cut_points(study, column.name),
        )
        for column in columns
        if column.numbers and (len(column.values) > 2 or column.name in study.cut_points)
    }
    return results_page(request, study, "subgroups", "subgroups", has_columns=bool(columns), numeric=numeric)


@editor_view
@require_POST
@locked
def cut_points(request: HttpRequest, study: Study) -> HttpResponse:
    column, typed = request.POST.get("column", ""), request.POST.get("starts", "")
    messages.success(request, f"{frame_columns.set_cut_points(study, column, typed, request.user)}.")
    return redirect("staff:subgroups", study.slug)
