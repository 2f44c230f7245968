"""What the editor may send."""

from typing import Any

import numpy as np
from rest_framework import serializers

from scoring.rules.outlines import CLEAR, REMOVE, STROKE_KINDS
from survey.site.endpoints import Data, key_field

# On one frame.
MAX_STROKES, MAX_POINTS = 200, 50_000
MAX_COORDINATE = 1e6


class PointsField(serializers.Field):
    """Checked as one array: a field for each number would take longer than drawing the mask."""

    def to_internal_value(self, data: Any) -> list[list[float]]:
        try:
            points = np.array(data, float)
            if data == [] or (points.shape[1:] == (2,) and (abs(points) <= MAX_COORDINATE).all()):
                return points.tolist()
        except (TypeError, ValueError, OverflowError):
            pass
        raise serializers.ValidationError("Give a list of [x, y], in the frame's pixels.")


class StrokeIn(serializers.Serializer):
    kind = serializers.ChoiceField(STROKE_KINDS)
    points = PointsField()

    def validate(self, data: Data) -> Data:
        count = len(data["points"])
        if not {CLEAR: count == 0, REMOVE: count == 1}.get(data["kind"], count >= 3):
            raise serializers.ValidationError("add and cut take 3 points or more, remove 1, and clear none.")
        return data


class DrawingIn(serializers.Serializer):
    """`after` is the key of the save that this one follows, and `done` makes the strokes an answer."""

    key = key_field()
    after = key_field(allow_blank=True)
    strokes = StrokeIn(many=True, max_length=MAX_STROKES)  # type: ignore[call-arg]
    done = serializers.BooleanField()

    def validate_strokes(self, strokes: list[Data]) -> list[Data]:
        if sum(len(stroke["points"]) for stroke in strokes) > MAX_POINTS:
            raise serializers.ValidationError(f"A frame's strokes can have {MAX_POINTS:,} points.")
        return strokes
