"""The forms that add a model."""

from django import forms

from scoring.networks.settings import CLASSES, LOGITS, NORMALISATIONS, PROBABILITIES, split_list
from scoring.rules.detections import DEFAULT_THRESHOLD
from survey.ai.models import MAX_NAME

NOT_SURE = ("", "Not sure: show me")


class ModelUploadForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, label="Model's name")
    threshold = forms.FloatField(
        initial=DEFAULT_THRESHOLD,
        help_text="For soft maps, scored boxes and networks. "
        "Fix it before you see the result, or the comparison is not fair.",
    )


class NetworkForm(forms.Form):
    """The fields of `NetworkSettings` that a person may know beforehand. Any that is needed is asked for later."""

    normalise = forms.ChoiceField(
        required=False,
        label="How were the pixel values scaled in training?",
        choices=[NOT_SURE, *((key, how.label) for key, how in NORMALISATIONS.items())],
    )
    bgr = forms.TypedChoiceField(
        required=False,
        coerce=bool,
        label="In which order were their colours?",
        choices=[("", "Red first, as usual"), ("yes", "Blue first, as OpenCV reads them")],
    )
    output = forms.ChoiceField(
        required=False,
        label="What does it give for each pixel?",
        choices=[
            NOT_SURE,
            (LOGITS, "Logits: any number"),
            (PROBABILITIES, "Probabilities, from 0 to 1"),
            (CLASSES, "A class's number"),
        ],
    )
    input_size = forms.CharField(
        required=False,
        max_length=20,
        label="Input size",
        help_text="Such as 352 or 640x480. Most files state it: then leave this empty.",
    )
    classes = forms.CharField(
        required=False,
        max_length=100,
        label="Classes that are lesions",
        help_text="Such as 1,2, counted from 0. Only if it has several.",
    )
    output_name = forms.CharField(
        required=False,
        max_length=200,
        label="Name of its final map",
        help_text="Only if it gives several, and the largest is not the one to score.",
    )

    def clean_classes(self) -> list[str]:
        return split_list(self.cleaned_data["classes"])
