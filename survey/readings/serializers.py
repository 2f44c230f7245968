"""What a reader's browser may send.

It names itself under `sitting`. Answers that wait in browsers through an upgrade hold that key, so it cannot change.
"""

import math
from typing import Any

from rest_framework import serializers

from scoring.rules.calibration import CARDS, DEVICES, match_crosses
from scoring.rules.points import on_frame
from survey.readings.link_fields import MAX_QUERY
from survey.readings.models import Trial
from survey.site.endpoints import key_field

Data = dict[str, Any]

MAX_EVENTS = 2000
# Both looks at a clip of several minutes, tapped throughout as fast as two fingers can.
MAX_CLIP_EVENTS = 10_000
POINTERS = ["mouse", "touch", "pen"]
ENDINGS = ["next", "timeout"]


class Amount(serializers.FloatField):
    def __init__(self, min_value: float = 0, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=1e13, **options)

    def to_internal_value(self, data: Any) -> float:
        value = super().to_internal_value(data)
        if not math.isfinite(value):
            self.fail("invalid")
        return value


def pair(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=Amount(), min_length=2, max_length=2, **options)


def listed(child: serializers.Field, most: int = MAX_EVENTS, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=child, max_length=most, **options)


def whole(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=10**9, **options)


class EquipmentIn(serializers.Serializer):
    screen = pair()
    viewport = pair()
    pixel_ratio = Amount()
    pointer = serializers.ChoiceField(["fine", "coarse", "none"])
    browser = serializers.CharField(max_length=400, allow_blank=True)
    suggested = serializers.ChoiceField(DEVICES)


class BrowserIn(serializers.Serializer):
    key = key_field()
    device = serializers.ChoiceField(DEVICES)
    equipment = EquipmentIn()


class StartIn(serializers.Serializer):
    consent = serializers.ChoiceField([True])
    language = serializers.CharField(max_length=10)
    answers = serializers.DictField()
    # What follows "?" in the page's address.
    query = serializers.CharField(default="", allow_blank=True, max_length=MAX_QUERY)
    sitting = BrowserIn(source="browser")


class EventIn(serializers.Serializer):
    """A click, or with `undo` a take-back. `t` counts milliseconds of visible time.

    A second look begins with the points `kept` from the first, and may `remove` any point.
    """

    type = serializers.ChoiceField(["click", "undo", "kept", "remove"])
    t = Amount()
    x = Amount(required=False)
    y = Amount(required=False)
    pointer = serializers.ChoiceField(POINTERS, required=False)

    def validate(self, data: Data) -> Data:
        if data["type"] != "undo" and not {"x", "y"} <= data.keys():
            raise serializers.ValidationError("A click needs x and y.")
        return data


class InterruptionIn(serializers.Serializer):
    kind = serializers.ChoiceField(["hidden", "reopened", "stalled", "idle"])
    t = Amount()
    away_ms = Amount()


def check_clicks(events: list[Data], width: int, height: int) -> None:
    for event in events:
        if event["type"] != "undo" and not on_frame((event["x"], event["y"]), width, height):
            raise serializers.ValidationError({"events": "A click lies off the frame."})


class AnswerIn(serializers.Serializer):
    """An answer to a question on a frame. A second look may keep one unasked, and so without a time."""

    question = serializers.ChoiceField(Trial.Question.values)
    point = serializers.IntegerField(min_value=0, required=False)
    value = serializers.JSONField(allow_null=True)
    ms = Amount(required=False)


class AskingIn(serializers.Serializer):
    """A frame that is covered for its questions. `ms` holds the time spent on each so far."""

    ended = serializers.ChoiceField(ENDINGS)
    shown = pair()
    device = serializers.ChoiceField(DEVICES)
    answers = listed(AnswerIn())
    ms = serializers.ListField(child=Amount(allow_null=True), max_length=MAX_EVENTS)


class FrameIn(serializers.Serializer):
    """A frame so far. `sitting` is the key of the browser that showed it, and `prompts` the digest of those drawn."""

    sitting = key_field(required=False, source="browser")
    position = serializers.IntegerField(min_value=1)
    events = listed(EventIn())
    interruptions = listed(InterruptionIn())
    visible_ms = Amount()
    prompts = serializers.RegexField(r"^[0-9a-f]{16}\Z", required=False)
    local_hour = serializers.IntegerField(min_value=0, max_value=23, required=False)


class ReportIn(serializers.Serializer):
    """`at` is the browser's own time, which only orders its reports."""

    at = Amount()
    hidden = serializers.BooleanField()


class UnfinishedIn(FrameIn):
    """`abandoned` means that the browser gave this look up, for another device's."""

    left_at = Amount()
    asking = AskingIn(required=False)
    report = ReportIn(required=False)
    abandoned = serializers.BooleanField(default=False)


class TrialIn(FrameIn):
    device = serializers.ChoiceField(DEVICES)
    points = serializers.ListField(child=pair(), max_length=MAX_EVENTS)
    ended = serializers.ChoiceField(ENDINGS)
    shown = pair()
    answers = listed(AnswerIn(), required=False)


class ClipEventIn(EventIn):
    video_frame = whole(required=False)

    def validate(self, data: Data) -> Data:
        if data["type"] != "undo" and "video_frame" not in data:
            raise serializers.ValidationError("A click on a clip needs its video frame.")
        return super().validate(data)


class PlaybackIn(serializers.Serializer):
    stalls = whole()
    shown = whole()
    dropped = whole()


class ClipIn(serializers.Serializer):
    """What differs on a clip. `t` and `visible_ms` are video time."""

    events = listed(ClipEventIn(), MAX_CLIP_EVENTS)
    playback = PlaybackIn(required=False)


class UnfinishedClipIn(ClipIn, UnfinishedIn):
    pass


class ClipTrialIn(ClipIn, TrialIn):
    points = listed(serializers.ListField(child=Amount(), min_length=3, max_length=3), MAX_CLIP_EVENTS)
    answers = listed(AnswerIn(), MAX_CLIP_EVENTS, required=False)

    def validate_points(self, points: list[list[float]]) -> list[list[float]]:
        if not all(video_frame.is_integer() for *_, video_frame in points):
            raise serializers.ValidationError("A video frame is a whole number.")
        return [[x, y, int(video_frame)] for x, y, video_frame in points]


class CardIn(serializers.Serializer):
    events = listed(EventIn())
    shown = pair()


class CalibrationIn(BrowserIn):
    cards = serializers.ListField(child=CardIn(), min_length=len(CARDS), max_length=len(CARDS))

    def validate_cards(self, cards: list[Data]) -> list[Data]:
        kept = []
        for card, answer in zip(CARDS, cards, strict=True):
            check_clicks(answer["events"], *card.size)
            clicks = [event for event in answer["events"] if event["type"] == "click"]
            aims = match_crosses(card, [(click["x"], click["y"]) for click in clicks])
            if sum(aim.outcome == "hit" for aim in aims) < len(card.crosses):
                raise serializers.ValidationError("Every cross needs a click.")
            crosses = [list(cross) for cross in card.crosses]
            kept.append(
                {"size": list(card.size), "crosses": crosses, "clicks": clicks, "shown": answer["shown"]}
            )
        return kept
