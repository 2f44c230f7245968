"""Taking files from a form, and following the worker that reads them."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404

from survey.staff.access import study_view
from survey.studies.models import Study, Upload
from survey.studies.uploads import given_up


def latest_upload(study: Study, kind: str) -> Upload | None:
    """The last upload, if it is under way or went wrong."""
    upload = study.uploads.filter(kind=kind).last()
    if upload and (why := given_up(upload)):
        upload.finished, upload.error = True, why
    return upload if upload and (upload.error or not upload.finished) else None


@study_view
def status(request: HttpRequest, study: Study, upload: int) -> HttpResponse:
    found = get_object_or_404(study.uploads, id=upload)
    ready = found.finished or bool(given_up(found))
    return JsonResponse({"ready": ready, "done": found.done, "total": found.total})
