"""Browsing the frames with their marks, replaying the clips with theirs, and naming what misled readers."""

from collections.abc import Callable
from functools import partial
from typing import IO, Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from scoring.errors import InputError
from scoring.rules.calibration import DEVICES
from scoring.rules.clips.matching import ALLOWANCE_SECONDS
from scoring.rules.clips.spots import CLIP_RADIUS_SHARE, RADIUS_SECONDS
from scoring.rules.points import Point
from survey.readings.models import has_simulated_readers
from survey.results.freshness import Freshness, open_file
from survey.results.gallery.data import FrameOutcome, GalleryData, Selection
from survey.results.gallery.legend import legend, with_legend
from survey.results.gallery.overlay import close_up, overlay
from survey.results.gallery.replay import ReplayData, ReplaySelection
from survey.results.gallery.scene import Scene
from survey.results.models import Layer, gallery_file
from survey.results.spots import USUAL_CAUSES, cause_at, causes_by_frame, centre_of, set_cause
from survey.site.text import reworded
from survey.staff.access import locked, study_view
from survey.staff.clips.player import player_settings
from survey.staff.results import chosen_condition, results_page, when_current
from survey.studies import audit
from survey.studies.models import Condition, Stimulus, Study

PAGE = 72
ORDERS: dict[str, tuple[str, Callable[[FrameOutcome], float]]] = {
    "": ("Frame number", lambda outcome: outcome.column),
    "missed": ("Most missed first", lambda outcome: -outcome.missed if outcome.rates else 1),
    "false": ("Most false positives first", lambda outcome: -(outcome.false or 0)),
}
CARD_WIDTH, PAGE_WIDTH, FIGURE_WIDTH = 640, 1440, 2160


class SpotForm(forms.Form):
    frame = forms.IntegerField(min_value=0, max_value=2**62)
    x = forms.FloatField(min_value=0, max_value=1e5)
    y = forms.FloatField(min_value=0, max_value=1e5)
    video_frame = forms.IntegerField(min_value=0, required=False)
    cause = forms.CharField(max_length=60, required=False, show_hidden_initial=True)

    def spot_in(self, study: Study) -> tuple[Stimulus, Point]:
        """The frame, and the spot's centre. Only a clip's has a video frame."""
        frame = get_object_or_404(study.frames, id=self.cleaned_data["frame"])
        at = self.cleaned_data["video_frame"]
        if at not in (range(frame.timing.length) if frame.is_clip else [None]):
            raise Http404
        return frame, centre_of(self.cleaned_data)


def _selection(request: HttpRequest, study: Study) -> Selection | None:
    condition = chosen_condition(request, study)
    file, _ = open_file(study, gallery_file(condition.name))
    return _selected(request, condition, file) if file else None


def _selected(request: HttpRequest, condition: Condition, file: IO[bytes]) -> Selection:
    group, device = request.GET.get("group", ""), request.GET.get("device", "")
    data, selection = (ReplayData, ReplaySelection) if condition.study.has_clips else (GalleryData, Selection)
    with file:
        return selection(data.load(file.read()), group, device, condition.get_name_display())


def _require_frames(study: Study) -> None:
    if study.has_clips:
        raise InputError("A clip has no heat map, since its picture moves. Its points are in the Replay.")


def _column(frame: Stimulus, selection: Selection) -> int:
    if frame.id not in selection.data.frame_ids:
        raise Http404
    return selection.data.frame_ids.tolist().index(frame.id)


def _ordered(request: HttpRequest, study: Study, selection: Selection) -> list[tuple[Stimulus, FrameOutcome]]:
    frames, ids = study.frames.in_bulk(), selection.data.frame_ids.tolist()
    outcomes = sorted(selection.outcomes(), key=ORDERS.get(request.GET.get("order", ""), ORDERS[""])[1])
    return [(frames[ids[outcome.column]], outcome) for outcome in outcomes if ids[outcome.column] in frames]


@study_view
def gallery(request: HttpRequest, study: Study) -> HttpResponse:
    context: dict[str, Any] = {}
    if selection := _selection(request, study):
        filters = {
            "group": ("Group", {"": "All", **{name: name for name in selection.data.groups.tolist()}}),
            "device": ("Device", {"": "All", **{name: name.title() for name in DEVICES}}),
            "order": ("Order", {name: reworded(label, study.noun) for name, (label, _) in ORDERS.items()}),
        }
        page = Paginator(_ordered(request, study, selection), PAGE).get_page(request.GET.get("page"))
        context = {"filters": filters, "page": page, "selection": selection}
        if isinstance(selection, ReplaySelection):
            context["cards"] = [(clip, one, selection.timeline(clip, one.column)) for clip, one in page]
    return results_page(request, study, "gallery", "gallery", **context)


@study_view
def one_frame(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    found = get_object_or_404(study.frames, id=frame)
    selection = _selection(request, study)
    if not selection or frame not in selection.data.frame_ids:
        return results_page(request, study, "gallery", "gallery")
    cards = _ordered(request, study, selection)
    place = [card[0] for card in cards].index(found)
    neighbours = {"before": cards[place - 1][0], "after": cards[(place + 1) % len(cards)][0]}
    context: dict[str, Any] = {"frame": found, "outcome": cards[place][1], **neighbours}
    if not isinstance(selection, ReplaySelection):
        return results_page(request, study, "gallery", "frame", **context)
    spots = [one for one in _spots(request, study) if one["frame"] == frame]
    replay = {
        "series": selection.series(_column(found, selection)),
        "spots": spots,
        "spotRadius": CLIP_RADIUS_SHARE * found.width,
        "spotSeconds": RADIUS_SECONDS,
    }
    context |= {"player": player_settings(study, found), "replay": replay, "selection": selection}
    return results_page(request, study, "gallery", "replay", allowance=ALLOWANCE_SECONDS, **context)


def _spots(request: HttpRequest, study: Study) -> list[dict[str, Any]]:
    result, condition = Freshness.of(study, Layer.STATISTICS).result, chosen_condition(request, study)
    return [
        one
        for one in (result.summary["spots"] if result else [])
        if one.get("condition", "") == condition.name
    ]


@study_view
def picture(request: HttpRequest, study: Study, frame: int, kind: str) -> HttpResponseBase:
    _require_frames(study)
    found = get_object_or_404(study.frames, id=frame)
    if kind in ("svg", "png"):
        condition = chosen_condition(request, study)
        respond = partial(_download, request, condition, found, kind)
        return when_current(request, study, "the heat map", gallery_file(condition.name), respond)
    if kind not in ("jpg", "large.jpg") or not (selection := _selection(request, study)):
        raise Http404
    if kind == "jpg":
        scene = overlay(found, _column(found, selection), selection, CARD_WIDTH)
    else:
        scene = _figure(found, selection, PAGE_WIDTH)
    return HttpResponse(scene.jpeg(), "image/jpeg")


def _figure(frame: Stimulus, selection: Selection, width: int) -> Scene:
    column = _column(frame, selection)
    caption = f"Frame {column + 1}: {selection.label}"
    if has_simulated_readers(frame.study):
        caption += " (synthetic, simulated)" if frame.study.synthetic else " (simulated readers)"
    return with_legend(overlay(frame, column, selection, width), selection, caption)


def _download(
    request: HttpRequest, condition: Condition, frame: Stimulus, kind: str, marks: IO[bytes]
) -> HttpResponse:
    selection = _selected(request, condition, marks)
    scene = _figure(frame, selection, FIGURE_WIDTH)
    response = (
        HttpResponse(scene.svg(), "image/svg+xml")
        if kind == "svg"
        else HttpResponse(scene.png(), "image/png")
    )
    audit.record(frame.study, request.user, f"Downloaded the figure of {frame}")
    name = f"frame-{_column(frame, selection) + 1}{condition.name and f'-{condition.name}'}.{kind}"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


@study_view
def key(request: HttpRequest, study: Study) -> HttpResponse:
    _require_frames(study)
    if not (selection := _selection(request, study)):
        raise Http404
    return HttpResponse(legend(selection).png(), "image/png")


@study_view
def spot(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    form = SpotForm({**request.GET.dict(), "frame": frame})
    if not form.is_valid():
        raise Http404
    return HttpResponse(close_up(*form.spot_in(study)).jpeg(), "image/jpeg")


@study_view
@locked
def mistakes(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        form = SpotForm(request.POST)
        if form.is_valid():
            frame, centre = form.spot_in(study)
            if "cause" in form.changed_data or "initial-cause" not in request.POST:
                set_cause(frame, centre, form.cleaned_data["cause"], request.user)
            return HttpResponse(status=204)
        return HttpResponse(status=400)
    causes = causes_by_frame(study)
    frames = study.frames.in_bulk()
    spots = [
        (
            one | {"name": frames[one["frame"]].name},
            cause_at(causes[one["frame"]], frames[one["frame"]], centre_of(one)),
        )
        for one in _spots(request, study)
        if one["frame"] in frames
    ]
    names = dict.fromkeys([*USUAL_CAUSES, *(cause.name for own in causes.values() for cause in own)])
    page = Paginator(spots, PAGE).get_page(request.GET.get("page"))
    return results_page(request, study, "mistakes", "mistakes", page=page, causes=names)
