"""Following the worker that reads an upload, and answering its questions."""

import io

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST
from PIL import Image

from scoring.rules.clips.video_frames import parse_name
from survey.results.gallery.overlay import outlined
from survey.results.gallery.scene import Scene
from survey.staff.access import editor_view, study_view
from survey.staff.clips import stills
from survey.staff.responses import form_page
from survey.studies import previews, storage, upload_questions
from survey.studies.models import Study, Upload
from survey.studies.uploads import given_up


def is_unsettled(upload: Upload) -> bool:
    """Whether it is under way, asks a question or went wrong. If the worker has given up, `error` then says why."""
    if why := given_up(upload):
        upload.finished, upload.error = True, why
    return bool(upload.error or upload.question or not upload.finished)


def latest_upload(study: Study, kind: str) -> Upload | None:
    """The last upload, if it is unsettled."""
    upload = study.uploads.filter(kind=kind).last()
    return upload if upload and is_unsettled(upload) else None


@study_view
def status(request: HttpRequest, study: Study, upload: int) -> HttpResponse:
    found = get_object_or_404(study.uploads, id=upload)
    failed = is_unsettled(found) and bool(found.error)
    return JsonResponse({"ready": found.finished, "failed": failed, "done": found.done, "total": found.total})


@editor_view
@require_POST
def answer(request: HttpRequest, study: Study, upload: int) -> HttpResponse:
    found, key = Upload(id=upload, study=study), request.POST.get("question", "")
    if "discard" in request.POST:
        upload_questions.discard(found, key, request.user)
        messages.success(request, "The upload is discarded. Nothing was stored.")
        return redirect(_page_after_discarding(request, study))
    chosen = [int(index) for index in request.POST.getlist("choice") if index.isdecimal() and len(index) < 9]
    upload_questions.answer(found, key, chosen, request.user)
    return redirect(form_page(request) or reverse("staff:home", args=[study.slug]))


def _page_after_discarding(request: HttpRequest, study: Study) -> str:
    """An import has a page of its own, which goes with it."""
    back, imports = form_page(request), reverse("staff:import", args=[study.slug])
    return imports if imports in back else back or reverse("staff:home", args=[study.slug])


@editor_view
def preview(request: HttpRequest, study: Study, upload: int) -> HttpResponse:
    """A stored frame is drawn when it is asked for, so that a later blank covers it too."""
    question = get_object_or_404(study.uploads, id=upload, question__isnull=False).question or {}
    listed = {
        f"{number}-{place}": one
        for number, choice in enumerate(question["choices"])
        for place, one in enumerate(choice["previews"])
    }
    if not (shown := listed.get(request.GET.get("show", "0-0"))):
        raise Http404
    overlay = storage.read(shown["overlay"])
    if shown["picture"]:
        scene = Scene(Image.open(io.BytesIO(storage.read(shown["picture"]))))
    elif study.has_clips:
        name, video_frame = parse_name(shown["frame"])
        clip, width = get_object_or_404(study.stimuli, name=name), Image.open(io.BytesIO(overlay)).width
        scene = stills.outlined(clip, video_frame, width)
    else:
        frame = get_object_or_404(study.stimuli, name=shown["frame"])
        scene = outlined(frame, Image.open(io.BytesIO(overlay)).width)
    scene.picture = previews.over_picture(overlay, scene.picture)
    return HttpResponse(scene.jpeg(), "image/jpeg")
