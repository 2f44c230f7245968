"""A run's stored heat maps. They lose for good what a blank hides, since a map can repeat what its frame shows.

`ModelRun.heat_maps` has an entry for each frame with a detection, under its id. Beside the map, that holds its
`digest` from before any blank, the `blanks` that it has been through, and those of them that `erased` something.
"""

import hashlib
import io
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from scoring.rules.heat_maps import LEVELS, HeatMap
from survey.ai.models import ModelRun
from survey.studies.models import Study

# RGBA by level: clear, and then from green at the threshold to yellow. The mucosa shows through all of them.
GREEN, YELLOW = (0, 255, 64, 70), (255, 240, 0, 115)
PALETTE = bytes([*GREEN[:3], 0]) + np.linspace(GREEN, YELLOW, LEVELS).astype(np.uint8).tobytes()

Entry = dict[str, Any]


def new_entry(heat_map: HeatMap) -> Entry:
    digest = hashlib.sha256(heat_map.packed).hexdigest()[:16]
    return {"map": _stored(heat_map), "digest": digest, "blanks": [], "erased": []}


def _stored(heat_map: HeatMap) -> list[Any]:
    return [heat_map.rows, heat_map.columns, b64encode(heat_map.packed).decode()]


def _loaded(entry: Entry) -> HeatMap:
    rows, columns, packed = entry["map"]
    return HeatMap(rows, columns, b64decode(packed))


def data_url(entry: Entry) -> str:
    return coloured(_loaded(entry).levels())


def coloured(levels: NDArray[np.uint8]) -> str:
    """A PNG in its colours, since privacy modes keep a browser from colouring it."""
    image = Image.fromarray(levels)
    image.putpalette(PALETTE, "RGBA")
    image.save(png := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"


def _blanks_of(study: Study) -> dict[str, list[list[float]]]:
    return {str(frame): own for frame, own in study.stimuli.exclude(blanks=[]).values_list("id", "blanks")}


def apply_blanks(study: Study, runs: Iterable[ModelRun]) -> list[ModelRun]:
    """Empty the maps under the study's blanks, and return the runs that changed. Call it with the study locked."""
    blanks, changed = _blanks_of(study), {}
    for run in runs if blanks else []:
        for frame, entry in (run.heat_maps or {}).items():
            for blank in blanks.get(frame, []):
                if blank not in entry["blanks"]:
                    _apply(entry, blank)
                    changed[run.id] = run
    return list(changed.values())


def _apply(entry: Entry, blank: list[float]) -> None:
    entry["blanks"].append(blank)
    if (left := (whole := _loaded(entry)).without(blank)) is not whole:
        entry["map"] = _stored(left)
        entry["erased"].append(blank)


def has_gaps(run: ModelRun) -> bool:
    """Whether a blank that erased part of a map has been undone."""
    blanks = _blanks_of(run.study)
    entries = (run.heat_maps or {}).items()
    return any(blank not in blanks.get(frame, []) for frame, entry in entries for blank in entry["erased"])
