"""What the researcher's two uses of the editor share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from rest_framework.exceptions import ValidationError

from scoring.errors import InputError
from scoring.rules.consensus import RULES
from survey.experts.editor import describe_frame, editor_page, editor_texts
from survey.experts.models import Drawing
from survey.site.endpoints import Data, Refused
from survey.studies.frame_details import roles_fixed
from survey.studies.models import Stimulus, Study


class ShownForm(forms.Form):
    """What a page showed of a frame. It travels in the address of each save, which must do no more than was shown.

    `based_on` was the reference, and `seen` the ids of the experts' outlines. `warned`: it spoke of scoring again.
    """

    user = forms.IntegerField()
    rule = forms.ChoiceField(choices=[(rule, rule) for rule in RULES], required=False)
    warned = forms.BooleanField(required=False)

    def __init__(self, query: QueryDict, frame: Stimulus) -> None:
        super().__init__(query)
        for name in ("from", "based_on"):
            self.fields[name] = forms.ModelChoiceField(frame.annotations.all(), required=False)
        outlines = frame.annotations.by_experts().values_list("id", "author")
        self.fields["seen"] = forms.TypedMultipleChoiceField(choices=outlines, coerce=int, required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("rule") and not self.cleaned_data.get("seen"):
            self.add_error("rule", "No expert has outlined this frame.")


def shown_query(request: HttpRequest, **shown: Any) -> str:
    return urlencode(
        {name: value for name, value in shown.items() if value} | {"user": request.user.pk}, True
    )


def read_shown(request: HttpRequest, frame: Stimulus) -> Data:
    form = ShownForm(request.GET, frame)
    if not form.is_valid():
        raise ValidationError("This address is not one that the editor gave.")
    if form.cleaned_data["user"] != request.user.pk:
        raise Refused("outdated", "Someone else has signed in on this browser.")
    return form.cleaned_data


@contextmanager
def as_shown(study: Study, shown: Data) -> Iterator[None]:
    """Change a mask, unless that would do what its page did not say."""
    if roles_fixed(study) and not shown["warned"]:
        raise Refused(
            "outdated", "The study has opened, or got readers or models, since this page was shown."
        )
    try:
        yield
    except InputError as error:
        raise Refused("outdated", str(error)) from None


def staff_editor(
    request: HttpRequest, study: Study, whose: str, back: str, config: Data, **context: Any
) -> HttpResponse:
    """`back` is where the editor leads afterwards, unless the address has a `next`."""
    wish = request.GET.get("next", "")
    if url_has_allowed_host_and_scheme(wish, request.get_host()):
        back = wish
    # The script sends the cookie that this sets.
    get_token(request)
    config = config | {"back": back, "texts": editor_texts(study, "en", for_staff=True)}
    whose = f"user {request.user.pk} {whose}"
    return editor_page(request, "experts/editor.html", study, whose, config, language="en", **context)


def staff_frame(study: Study, frame: Stimulus, save: str, query: str, drawing: Drawing | None) -> Data:
    """`save` is the name of the route that takes its drawing."""
    picture_url, save_url = (
        reverse(name, args=[study.slug, frame.id]) for name in ("staff:plain_frame", save)
    )
    described = describe_frame(frame, str(frame.id), picture_url, f"{save_url}?{query}", drawing)
    return described | {"name": frame.name}
