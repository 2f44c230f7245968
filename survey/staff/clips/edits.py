"""What the editor of key frames may send."""

from django.http import HttpRequest
from rest_framework import serializers

from scoring.errors import InputError
from scoring.rules.clips.key_frames import ONWARD, Outlined, edited
from scoring.rules.clips.linking import MAX_LESIONS
from survey.experts.serializers import MAX_POINTS, StrokeIn
from survey.site.endpoints import Data, key_field, valid_body
from survey.studies.clip_versions import read_outlined
from survey.studies.models import Stimulus

# Between two saves of a clip's truth. It holds for the edits, and for all their strokes.
MAX_EDITS = 500


class EditIn(serializers.Serializer):
    lesion = serializers.IntegerField(min_value=1, max_value=MAX_LESIONS)
    video_frame = serializers.IntegerField(min_value=0)
    erase = serializers.ListField(
        child=serializers.IntegerField(min_value=0), min_length=2, max_length=2, required=False
    )
    strokes = StrokeIn(many=True, required=False)
    onward = serializers.ChoiceField(ONWARD, required=False)


class PreviewIn(serializers.Serializer):
    """The edits are called `strokes`, as in every drawing."""

    strokes = EditIn(many=True, max_length=MAX_EDITS)  # type: ignore[call-arg]

    def validate_strokes(self, edits: list[Data]) -> list[Data]:
        strokes = [stroke for edit in edits for stroke in edit.get("strokes", [])]
        if len(strokes) > MAX_EDITS or sum(len(stroke["points"]) for stroke in strokes) > MAX_POINTS:
            raise serializers.ValidationError(
                f"A draft can have {MAX_EDITS} strokes and {MAX_POINTS:,} points."
            )
        return edits


class DraftIn(PreviewIn):
    """The other fields are those of a `DrawingIn`."""

    key = key_field()
    after = key_field(allow_blank=True)
    done = serializers.BooleanField()


def read_edits(kind: type[PreviewIn], request: HttpRequest, clip: Stimulus) -> Data:
    sent, length = valid_body(kind, request), clip.timing.length
    if any(at >= length for edit in sent["strokes"] for at in (edit["video_frame"], *edit.get("erase", []))):
        raise serializers.ValidationError(f"The clip's video frames are 0 to {length - 1}.")
    return sent


def apply_edits(clip: Stimulus, sent: Data) -> Outlined:
    try:
        return edited(read_outlined(clip), sent["strokes"], clip.timing.starts)
    except InputError as error:
        raise serializers.ValidationError(str(error)) from None
