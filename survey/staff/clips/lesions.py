"""A clip's lesions on its page: confirming and correcting which outlines are the same one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from scoring.rules.clips.borders import polygons, svg_path
from scoring.rules.clips.stretches import ClipRegions
from survey.staff.access import editor_view
from survey.staff.clips.listing import unsettled
from survey.staff.clips.outlining import unsaved_draft
from survey.staff.clips.player import find_clip, player_settings
from survey.studies import clip_versions, identities
from survey.studies.clips import read_tracks
from survey.studies.frame_details import roles_fixed
from survey.studies.models import Stimulus, Study

PAGE = 48
# The numbers of lesions that are offered go this far past the most that are seen at once.
SPARE = 3
# Each action's numbers.
ACTIONS = {
    "confirm": [],
    "none": [],
    "undo": [],
    "group": ["count"],
    "join": ["lesion", "other"],
    "split": ["split", "video_frame"],
    "give": ["stretch", "first", "last", "to"],
}


def describe(request: HttpRequest, study: Study, clip: Stimulus) -> dict[str, Any]:
    """What clips/clip.html shows besides a frame's details."""
    shown = {
        "player": player_settings(study, clip),
        "can_undo": clip_versions.can_undo(clip),
        "is_linked": clip.reference and clip.reference.identities == clip_versions.LINKED,
        "has_draft": bool(unsaved_draft(request, clip)),
        "waiting": _next_unsettled(study, clip),
    }
    return shown | (_stretches(request, clip) if clip.reference and clip.lesions else {})


def _stretches(request: HttpRequest, clip: Stimulus) -> dict[str, Any]:
    tracks = read_tracks(clip)
    regions, count, starts = ClipRegions.of(tracks), tracks.count, clip.timing.starts
    stretches = sorted(regions.stretches(), key=lambda stretch: stretch.lesion)
    page, at_once = Paginator(stretches, PAGE).get_page(request.GET.get("page")), regions.most_at_once
    return {
        "page": page,
        "tiles": [
            vars(one)
            | {
                "seconds": starts[one.first],
                "path": svg_path(polygons(tracks.rectangles[regions.of_rectangle == one.region])),
            }
            for one in page
        ],
        "numbers": range(1, count + 1),
        "at_once": at_once,
        "counts": range(1, min(at_once + SPARE, len(stretches)) + 1),
        # Until the researcher has had a say, more lesions than are ever seen together are likely to be pieces.
        "in_pieces": count > at_once and not clip.truth.author,
    }


def _next_unsettled(study: Study, clip: Stimulus) -> Stimulus | None:
    others = unsettled(study).exclude(id=clip.id)
    return others.filter(id__gt=clip.id).first() or others.first()


@editor_view
@require_POST
def change(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    clip, action = find_clip(study, frame), request.POST.get("action", "")
    if request.POST.get("version") != str(clip.reference_id or ""):
        raise InputError(clip_versions.CHANGED)
    if (is_scored := roles_fixed(study)) and not request.POST.get("warned"):
        raise InputError(
            "The study has opened, or got readers or models, since this page was shown. Look again."
        )
    form = forms.Form(request.POST)
    form.fields = {name: forms.IntegerField(min_value=0, max_value=10**9) for name in ACTIONS.get(action, [])}
    if action not in ACTIONS or not form.is_valid():
        raise InputError("Choose the lesions, and give video frames as whole numbers from 0.")
    did = _act(clip, action, form.cleaned_data | {"swap": "swap" in request.POST}, request.user)
    messages.success(
        request, f"{clip}: {did}{', and every reader and model is being scored again' * is_scored}."
    )
    if action not in ("confirm", "none"):
        return redirect("staff:frame", study.slug, frame)
    return redirect("staff:frame", study.slug, (_next_unsettled(study, clip) or clip).id)


def _act(clip: Stimulus, action: str, given: dict[str, int], actor: object) -> str:
    """Returns what was done, in words."""
    match action:
        case "undo":
            return clip_versions.undo(clip, actor)
        case "none":
            made = clip_versions.set_no_lesion(clip, actor)
        case "confirm":
            made = identities.confirm(clip, actor)
        case "group":
            made = identities.group(clip, given["count"], actor)
        case "join":
            made = identities.join(clip, [given["lesion"], given["other"]], actor)
        case "split":
            made = identities.split(clip, given["split"], given["video_frame"], actor)
        case _:
            span = given["first"], given["last"]
            made = identities.give(clip, given["stretch"], span, given["to"], actor, bool(given["swap"]))
    return made.change
