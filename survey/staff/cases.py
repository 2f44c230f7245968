"""Asking for the cases, on the Overview until they are known and among the frames after that."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from scoring.files.details import TABLE_EXTENSIONS
from scoring.files.kinds import TABLE, naming_other_kinds
from survey.staff.access import editor_view
from survey.staff.responses import form_page
from survey.studies import cases
from survey.studies.models import Study

T = TypeVar("T")


def describe(study: Study) -> dict[str, Any]:
    """What cases.html shows. The offers are made only if it asks for them."""
    named = list(cases.needing_one(study).values_list("case", flat=True))
    missing = named.count("")
    return {
        "frames": len(named),
        "count": len(set(named) - {""}),
        "missing": missing,
        "known": not missing or study.independent_frames,
        "offers": lambda: cases.offers(study),
    }


@editor_view
@require_POST
def give_cases(request: HttpRequest, study: Study) -> HttpResponse:
    if "independent" in request.POST:
        did = cases.set_independent(study, request.POST["independent"] == "yes", request.user)
    elif table := request.FILES.get("table"):
        did = cases.set_cases(
            study, read_upload(study, table, cases.read_cases), str(table.name), request.user
        )
    elif offer := next((one for one in cases.offers(study) if one.key == request.POST.get("offer")), None):
        # Another tab may have given some cases, after which the offer would replace all of them.
        if request.POST.get("missing") != str(cases.needing_one(study).filter(case="").count()):
            raise InputError("The cases have changed since this page was shown. Look at them again.")
        did = cases.set_cases(study, offer.cases, offer.source, request.user)
    else:
        raise InputError("Choose a table, or one of the ways that the page offers now.")
    messages.success(request, f"{did}.")
    return redirect(form_page(request)) if form_page(request) else redirect("staff:home", study.slug)


def read_upload(study: Study, table: UploadedFile, read: Callable[[Study, Path], T]) -> T:
    """Read an uploaded table as if it were called "frames", or "clips"."""
    suffix = Path(str(table.name)).suffix.lower()
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"{study.noun}s{suffix if suffix in TABLE_EXTENSIONS else ''}"
        with path.open("wb") as file:
            file.writelines(table.chunks())
        with naming_other_kinds(path, str(table.name), TABLE):
            if suffix not in TABLE_EXTENSIONS:
                raise InputError(f"{table.name} is not a table. Save it as CSV or as an Excel workbook.")
            return read(study, path)
