"""What a reader's page is told. It holds no frame name, id or lesion."""

import hashlib
from statistics import median
from typing import Any

from scoring.calibration import CARDS, SLIP_SHARE
from survey.readings.models import Reading
from survey.readings.pictures import card_png
from survey.studies.models import Study

# Frames fetched ahead of the last stored trial: enough to read through a gap in the Wi-Fi.
LOOKAHEAD = 32


def protocol(study: Study, token: str) -> dict[str, Any]:
    return {
        # Local storage outlives the visit on a shared computer, so it must not hold the link itself.
        "storageKey": hashlib.sha256(token.encode()).hexdigest()[:16],
        "seconds": study.seconds,
        "maxPoints": study.max_points,
        "lookahead": LOOKAHEAD,
        "aspect": median(width / height for width, height in study.frames.values_list("width", "height")),
        "cards": [
            {"crosses": card.crosses, "reach": SLIP_SHARE * card.size[0], "bytes": len(card_png(index))}
            for index, card in enumerate(CARDS)
        ],
    }


def progress(reading: Reading) -> dict[str, Any]:
    lengths = dict(reading.study.frames.values_list("id", "image_bytes"))
    return {
        "calibrated": reading.calibrated,
        "stored": reading.stored,
        "unfinished": reading.unfinished,
        # Browsers draw a truncated JPEG without complaint; its length gives it away.
        "frameBytes": [lengths[frame] for frame in reading.order],
    }
