"""Taking files from a form, and following the worker that reads them."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404

from survey.jobs.queue import owed
from survey.staff.access import study_view
from survey.studies.models import Study, Upload


def latest_upload(study: Study, kind: str) -> Upload | None:
    """The last upload, if it is under way or went wrong."""
    upload = study.uploads.filter(kind=kind).last()
    if upload and not upload.finished and (job := owed(kind, upload.id).filter(failed=True).first()):
        upload.finished, upload.error = True, f"The files could not be read: {job.error}"
    return upload if upload and (upload.error or not upload.finished) else None


@study_view
def status(request: HttpRequest, study: Study, upload: int) -> HttpResponse:
    found = get_object_or_404(study.uploads, id=upload)
    ready = found.finished or owed(found.kind, found.id).filter(failed=True).exists()
    return JsonResponse({"ready": ready, "done": found.done, "total": found.total})
