"""The researcher outlines a clip's key frames. The work is kept as a draft until it is saved as the truth."""

from dataclasses import asdict, replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.urls import reverse
from rest_framework.exceptions import ValidationError

from scoring.errors import InputError
from scoring.rules.clips.borders import outlines
from scoring.rules.clips.key_frames import Outlined
from scoring.rules.clips.linking import MAX_LESIONS
from survey.experts.drawings import describe_drawing, keep_drawing, receipt
from survey.experts.editor import LIMITS, storage_key
from survey.experts.models import Drawing
from survey.site.endpoints import Data, endpoint
from survey.site.text import plural
from survey.staff.access import editor_view, study_page
from survey.staff.clips.edits import MAX_EDITS, DraftIn, PreviewIn, apply_edits, read_edits
from survey.staff.clips.player import find_clip, player_settings
from survey.staff.drawing.base import as_shown, read_shown, shown_query
from survey.studies import clip_versions
from survey.studies.clips import pack
from survey.studies.frame_details import roles_fixed
from survey.studies.models import Annotation, Stimulus, Study

# The `start` of a draft on a clip that had no truth. Any other is the id of the version that it began from.
BLANK = "0"


def unsaved_draft(request: HttpRequest, clip: Stimulus) -> Drawing | None:
    own = clip.drawings.filter(user=request.user.pk, annotation=None)
    return own.exclude(strokes=[]).order_by("saved_at").last()


@editor_view
def page(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    """A draft goes on from the version that it began from, even if the clip has another by now."""
    clip, is_scored = find_clip(study, frame), roles_fixed(study)
    draft = unsaved_draft(request, clip)
    start = clip.annotations.filter(id=draft.start).first() if draft else clip.reference
    query = shown_query(request, based_on=clip.reference_id, warned=is_scored, **{"from": start and start.id})
    config = {
        "list": f"{reverse('staff:clip_draft', args=[study.slug, frame])}?{query}",
        "preview": f"{reverse('staff:clip_preview', args=[study.slug, frame])}?{query}",
        "back": reverse("staff:frame", args=[study.slug, frame]),
        "storageKey": storage_key(study, f"user {request.user.pk} clip {frame}"),
        "limits": LIMITS | {"strokes": MAX_EDITS, "lesions": MAX_LESIONS},
        "lesions": len(start.lesions) if start else 0,
        "correction": {"isReference": bool(start), "scoresAgain": is_scored},
    }
    # The script sends the cookie that this sets.
    get_token(request)
    player, is_behind = player_settings(study, clip), start != clip.reference
    return study_page(
        request,
        study,
        "clips/outline",
        "frames",
        frame=clip,
        config=config,
        player=player,
        is_behind=is_behind,
    )


def _as_begun(request: HttpRequest, study: Study, frame: int) -> tuple[Stimulus, Data, str]:
    """The clip with the version that the draft began from, what its page showed, and the draft's `start`."""
    clip = find_clip(study, frame)
    shown = read_shown(request, clip)
    clip.reference = shown["from"]
    return clip, shown, str(clip.reference_id or BLANK)


@editor_view
@endpoint
def draft(request: HttpRequest, study: Study, frame: int) -> Data:
    """To the editor's outbox, the whole clip is one frame."""
    clip, _, start = _as_begun(request, study, frame)
    drawing = describe_drawing(clip.drawings.filter(user=request.user.pk, start=start).first())
    address = f"{reverse('staff:clip_save', args=[study.slug, frame])}?{request.GET.urlencode()}"
    return receipt(study, "frames", frames=[{"id": start, "save": address, "drawing": drawing}])


@editor_view
@endpoint
def preview(request: HttpRequest, study: Study, frame: int) -> Data:
    """What saving would store. Its lesions have the numbers that they have in the edits."""
    clip, *_ = _as_begun(request, study, frame)
    truth = apply_edits(clip, read_edits(PreviewIn, request, clip))
    number = dict(enumerate(truth.numbers, 1))
    return receipt(
        study,
        "preview",
        spans={number[at]: lesion.spans for at, lesion in enumerate(truth.tracks.lesions(), 1)},
        keys=[asdict(replace(key, lesion=number[key.lesion])) for key in truth.key_frames],
        outlines={
            at: [(number[one], path) for one, path in own] for at, own in outlines(truth.tracks).items()
        },
    )


@editor_view
@endpoint
def save(request: HttpRequest, study: Study, frame: int) -> Data:
    clip, shown, start = _as_begun(request, study, frame)
    sent = read_edits(DraftIn, request, clip)
    truth = apply_edits(clip, sent) if sent["done"] else None
    if truth and not truth.tracks.count and not (sent["strokes"] and "erase" in sent["strokes"][-1]):
        raise ValidationError('These edits leave no lesion. For "no lesion", end them with an erase.')
    packed = pack(truth.tracks) if truth else None

    def answer(drawing: Drawing) -> Annotation | None:
        if not truth:
            return None
        with as_shown(drawing.stimulus.study, shown):
            if drawing.stimulus.reference != shown["based_on"]:
                raise InputError(
                    "The clip's lesions have been changed elsewhere. Reload: your drawing is kept."
                )
            made = clip_versions.set_drawn(drawing.stimulus, clip.reference, truth, request.user, packed)
        scored = ", and every reader and model is being scored again" if shown["warned"] else ""
        messages.success(request, f"{clip} is saved with {_lesions(truth)}{scored}.")
        return made

    return keep_drawing(clip, sent, answer, user=request.user, start=start)


def _lesions(truth: Outlined) -> str:
    return plural(truth.tracks.count, "lesion") if truth.tracks.count else "no lesion"
