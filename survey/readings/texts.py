"""The words on the reader's pages, with the study's settings filled in."""

import math
import re
import tomllib
from functools import cache
from typing import Any

from django.conf import settings

from survey.studies.models import Study

# Consent, questions, practice and calibration.
OPENING_MINUTES = 2
# The share of the time limit that readers use, going by the paper's ten minutes for 65 frames.
TYPICAL_SHARE = 0.7


@cache
def _catalogue() -> dict[str, Any]:
    return tomllib.loads((settings.FRONTEND / "texts" / "en.toml").read_text("utf-8"))


def _fill(text: Any, values: dict[str, Any]) -> Any:
    """Names that are not known here stay, for the page's script to fill."""
    if isinstance(text, dict):
        return {name: _fill(part, values) for name, part in text.items()}
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), text)


def page_texts(study: Study | None) -> dict[str, Any]:
    if not study:
        return _catalogue()
    frames = study.frames.count()
    values = {
        "frames": frames,
        "seconds": study.seconds,
        "points": study.max_points,
        "minutes": OPENING_MINUTES + math.ceil(frames * study.seconds * TYPICAL_SHARE / 60),
    }
    return _fill(_catalogue(), values)


def study_texts(study: Study) -> dict[str, str]:
    """The information, consent and instructions, as Markdown."""
    return page_texts(study)["study"]
