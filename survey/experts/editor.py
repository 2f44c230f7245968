"""What the editor is given, whoever uses it: its page, and its frames."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from scoring.rules.lesions import MIN_LESION_AREA
from scoring.rules.outlines import MAX_CROSSINGS
from survey.experts.drawings import describe_drawing
from survey.experts.models import Drawing
from survey.experts.serializers import MAX_POINTS, MAX_STROKES
from survey.site.endpoints import Data
from survey.studies.blanking import picture
from survey.studies.catalogues import Texts, catalogue
from survey.studies.languages import base_of
from survey.studies.models import DEFAULT_LANGUAGES, Stimulus, Study
from survey.studies.placeholders import TARGETS, fill
from survey.studies.texts import own_texts, translated
from survey.studies.translations import having, translation_of, with_own_words

LIMITS = {"area": MIN_LESION_AREA, "strokes": MAX_STROKES, "points": MAX_POINTS, "crossings": MAX_CROSSINGS}


def editor_words(language: str) -> Texts:
    return catalogue("outline", language)


def editor_languages(study: Study) -> list[str]:
    """Experts need not be among the readers, so they are always offered the default ones."""
    codes = dict.fromkeys([*DEFAULT_LANGUAGES, *study.languages])
    return having(study, codes, editor_words("en"), "outline")


def _target(study: Study, language: str, name: str) -> str:
    """A target that the researcher named in one language only is used in every one."""
    renamed = {
        code: own.get(name, "") for code, own in study.texts.items() if base_of(code) or code == language
    }
    return translated(renamed, language) or own_texts(study, language)[name]


def editor_texts(study: Study, language: str, for_staff: bool = False) -> dict[str, str]:
    translation = translation_of(study, language)
    values = {"area": MIN_LESION_AREA, **{name: _target(study, language, name) for name in TARGETS}}
    texts = with_own_words(editor_words(language), "outline", translation)
    texts = texts | (catalogue("outline_staff", "en") if for_staff else {})
    about = {"title": own_texts(study, language)["title"], "direction": translation.direction}
    return {key: fill(text, values) for key, text in texts.items()} | about


def storage_key(study: Study, whose: str) -> str:
    """`whose` tells this person's work from others' in the browser's storage, which must not hold the link."""
    return salted_hmac("editor", f"{study.calibration_token} {whose}", algorithm="sha256").hexdigest()[:16]


def editor_page(
    request: HttpRequest, template: str, study: Study, whose: str, config: Data, **context: Any
) -> HttpResponse:
    config = config | {"storageKey": storage_key(study, whose), "limits": LIMITS}
    return render(request, template, {"study": study, "config": config, "t": config["texts"], **context})


def describe_frame(
    frame: Stimulus, id: str, picture_url: str, save_url: str, drawing: Drawing | None
) -> Data:
    """It holds nothing that an expert may not know."""
    return {
        "id": id,
        "width": frame.width,
        "height": frame.height,
        "bytes": frame.image_bytes,
        "picture": picture_url,
        "save": save_url,
        "drawing": describe_drawing(drawing),
    }


def picture_response(frame: Stimulus) -> HttpResponse:
    """A new blank changes the length by which the editor knows that a picture is whole, so a HEAD gives it."""
    jpeg = picture(frame)
    headers = {"Cache-Control": "no-transform, no-store", "Picture-Length": str(len(jpeg))}
    return HttpResponse(jpeg, "image/jpeg", headers=headers)
