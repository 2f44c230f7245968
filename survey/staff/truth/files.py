"""Uploading experts' masks, and downloading masks."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.baselines import archives
from survey.baselines.clip_archives import clips_and_truth
from survey.baselines.zips import zip_response
from survey.staff.access import editor_view, frames_only, study_view
from survey.studies import audit, outline_uploads, outlines
from survey.studies.models import Study
from survey.studies.uploads import posted_files

WRITERS = {"png": archives.as_png, "coco": archives.as_coco}


@editor_view
@frames_only
@require_POST
def upload(request: HttpRequest, study: Study) -> HttpResponse:
    if (dismissed := request.POST.get("dismiss", "")).isdecimal():
        outline_uploads.dismiss(study, int(dismissed[:18]))
    else:
        outline_uploads.upload_outlines(study, posted_files(request), request.user)
    return redirect("staff:outlines", study.slug)


@study_view
def download(request: HttpRequest, study: Study) -> HttpResponseBase:
    """The reference, or with `expert` that expert's outlines. A frame without one is not in the zip."""
    form, expert = request.GET.get("format", "png"), request.GET.get("expert")
    if form not in WRITERS or expert not in (None, *outlines.expert_names(study)):
        raise Http404
    if study.has_clips:
        return _download_clips(request, study, form)
    if expert:
        own = study.annotations.filter(author=expert).latest_outlines()
        chosen = list(own.select_related("stimulus").order_by("stimulus"))
        pairs = [(outline.stimulus, outline) for outline in chosen]
    else:
        pairs = [(frame, frame.truth) for frame in study.frames.exclude(reference=None)]
    if not pairs:
        raise InputError("No frame has a mask yet. First draw or agree the truth under Outlines.")
    what = f"the outlines of {expert}" if expert else "the masks"
    audit.record(study, request.user, f"Downloaded {what} as {form.upper()}")
    name = "-".join([study.slug, slugify(expert) or "expert" if expert else "masks", form])
    return zip_response(f"{name}.zip", WRITERS[form](pairs))


def _download_clips(request: HttpRequest, study: Study, form: str) -> HttpResponseBase:
    if form != "png":
        raise InputError("COCO files are for still frames. Download the clips' truth under Clips.")
    clips = list(study.frames.exclude(reference=None))
    if study.unconfirmed.exists() or not clips:
        raise InputError("First outline the clips and confirm their lesions, under Clips.")
    entries = clips_and_truth(clips)
    audit.record(study, request.user, "Downloaded the clips and their truth")
    return zip_response(f"{study.slug}-clips-and-truth.zip", entries)
