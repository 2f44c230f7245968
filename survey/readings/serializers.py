"""What a reader's browser may send. Anything the protocol cannot produce is refused here."""

import math
from typing import Any

from rest_framework import serializers

from scoring.calibration import CARDS, DEVICES, judge
from scoring.points import live_points, on_frame
from survey.studies.models import LANGUAGES

Data = dict[str, Any]

MAX_EVENTS = 2000
# The page stops the clock when it is not drawn for two seconds, so a frame cannot overrun by more.
OVERRUN_MS = 2500
EARLY_MS = 100
POINTERS = ["mouse", "touch", "pen"]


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


def key() -> serializers.RegexField:
    return serializers.RegexField(r"^[0-9a-f]{32}\Z")


def listed(child: serializers.Serializer) -> serializers.ListField:
    return serializers.ListField(child=child, max_length=MAX_EVENTS)


class EquipmentIn(serializers.Serializer):
    screen = pair()
    viewport = pair()
    pixel_ratio = Amount()
    pointer = serializers.ChoiceField(["fine", "coarse", "none"])
    browser = serializers.CharField(max_length=400, allow_blank=True)
    suggested = serializers.ChoiceField(DEVICES)


class SittingIn(serializers.Serializer):
    key = key()
    device = serializers.ChoiceField(DEVICES)
    equipment = EquipmentIn()


class StartIn(serializers.Serializer):
    consent = serializers.ChoiceField([True])
    language = serializers.ChoiceField(list(LANGUAGES))
    answers = serializers.DictField()
    sitting = SittingIn()


class EventIn(serializers.Serializer):
    """A click, or with `undo` a take-back. `t` counts milliseconds of visible time."""

    type = serializers.ChoiceField(["click", "undo"])
    t = Amount()
    x = Amount(required=False)
    y = Amount(required=False)
    pointer = serializers.ChoiceField(POINTERS, required=False)

    def validate(self, data: Data) -> Data:
        if data["type"] == "click" and not {"x", "y"} <= data.keys():
            raise serializers.ValidationError("A click needs x and y.")
        return data


class InterruptionIn(serializers.Serializer):
    kind = serializers.ChoiceField(["hidden", "reopened", "stalled", "idle"])
    t = Amount()
    away_ms = Amount()


def check_clicks(events: list[Data], width: int, height: int) -> None:
    for event in events:
        if event["type"] == "click" and not on_frame((event["x"], event["y"]), width, height):
            raise serializers.ValidationError({"events": "A click lies off the frame."})


class FrameIn(serializers.Serializer):
    """A frame so far. The context gives the `study` and `frame_at(position)`."""

    position = serializers.IntegerField(min_value=1)
    events = listed(EventIn())
    interruptions = listed(InterruptionIn())
    visible_ms = Amount()

    def validate(self, data: Data) -> Data:
        frame = self.context["frame_at"](data["position"])
        check_clicks(data["events"], frame.width, frame.height)
        times = [*(event["t"] for event in data["events"]), data["visible_ms"]]
        if times != sorted(times):
            raise serializers.ValidationError(
                {"events": "Clicks must be in order, while the frame is visible."}
            )
        if data["visible_ms"] > self.context["study"].seconds * 1000 + OVERRUN_MS:
            raise serializers.ValidationError({"visible_ms": "The frame was visible past the time limit."})
        return data


class UnfinishedIn(FrameIn):
    left_at = Amount()


class TrialIn(FrameIn):
    device = serializers.ChoiceField(DEVICES)
    points = serializers.ListField(child=pair(), max_length=MAX_EVENTS)
    ended = serializers.ChoiceField(["next", "timeout"])
    shown = pair()

    def validate(self, data: Data) -> Data:
        study = self.context["study"]
        super().validate(data)
        if len(data["points"]) > study.max_points:
            raise serializers.ValidationError({"points": f"At most {study.max_points} points can be left."})
        actions = [(e["x"], e["y"]) if e["type"] == "click" else None for e in data["events"]]
        if [tuple(point) for point in data["points"]] != live_points(actions, study.max_points):
            raise serializers.ValidationError({"points": "These are not the points that the clicks leave."})
        if data["ended"] == "timeout" and data["visible_ms"] < study.seconds * 1000 - EARLY_MS:
            raise serializers.ValidationError({"ended": "The time had not run out."})
        return data


class CardIn(serializers.Serializer):
    events = listed(EventIn())
    shown = pair()


class CalibrationIn(SittingIn):
    cards = serializers.ListField(child=CardIn(), min_length=len(CARDS), max_length=len(CARDS))

    def validate_cards(self, cards: list[Data]) -> list[Data]:
        kept = []
        for card, answer in zip(CARDS, cards, strict=True):
            check_clicks(answer["events"], *card.size)
            clicks = [event for event in answer["events"] if event["type"] == "click"]
            aims = judge(card, [(click["x"], click["y"]) for click in clicks])
            if sum(aim.outcome == "hit" for aim in aims) < len(card.crosses):
                raise serializers.ValidationError("Every cross needs a click.")
            crosses = [list(cross) for cross in card.crosses]
            kept.append(
                {"size": list(card.size), "crosses": crosses, "clicks": clicks, "shown": answer["shown"]}
            )
        return kept
