"""A model's detections on one clip, as the bytes that a study stores. Later versions must read what this one writes."""

import hashlib
import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.rules.detections import Cut, Detections, Ratings
from scoring.rules.heat_maps import CLIP_CELLS

SHOWN = ("video_frame", "xy", "extents", "heat")


def encode_detections(found: Detections) -> tuple[bytes, str]:
    """The file for a clip of `VideoFrames.split`, and a digest of what can be shown of it as prompts."""
    arrays: dict[str, Any] = {"video_frame": found.frame.astype(np.int32), "xy": found.xy}
    if (extents := found.bounds if found.boxes is None else found.boxes) is not None:
        arrays["extents"] = extents.astype(np.float32)
    if found.ratings:
        frame, xy, score = found.ratings
        # Of the scores without a place, only the highest can rate the clip.
        kept = ~np.isnan(xy[:, 0])
        kept[np.flatnonzero(~kept)[score[~kept].argsort()[-1:]]] = True
        arrays |= {"rated": _pixels(frame[kept], np.nan_to_num(xy[kept], nan=-1)), "score": score[kept]}
    if found.sweep:
        arrays["thresholds"] = np.array([threshold for threshold, *_ in found.sweep])
        arrays |= {f"cut{at}": _pixels(frame, xy) for at, (_, frame, xy) in enumerate(found.sweep)}
    if found.heat_maps is not None:
        levels = np.array([own.for_clip() for own in found.heat_maps.values()], np.uint8)
        arrays["heat"] = levels.reshape(-1, CLIP_CELLS, CLIP_CELLS)
        arrays["heat_frames"] = np.array(list(found.heat_maps), np.int32)
    np.savez_compressed(out := io.BytesIO(), **arrays)
    shown = b"".join(arrays[name].tobytes() for name in SHOWN if name in arrays)
    return out.getvalue(), hashlib.sha256(shown).hexdigest()[:16]


def _pixels(frame: NDArray[np.intp], xy: NDArray[np.float64]) -> NDArray[np.int32]:
    """The rules ask only for the pixel under a point. The steps between neighbours in time pack well."""
    return np.diff(np.vstack([frame, np.floor(xy.T)]), prepend=0).astype(np.int32)


class StoredDetections:
    """Each part is unpacked only when it is asked for."""

    def __init__(self, content: bytes) -> None:
        self._arrays = np.load(io.BytesIO(content))

    def points(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Those at the declared threshold: their video frames, and (n, 2) x, y."""
        return self._arrays["video_frame"].astype(np.intp), self._arrays["xy"]

    def extents(self) -> NDArray[np.float64] | None:
        """Each point's box, or that around its region."""
        return self._arrays["extents"].astype(float) if "extents" in self._arrays else None

    def ratings(self) -> Ratings | None:
        if "rated" not in self._arrays:
            return None
        frame, xy = self._centres("rated")
        return Ratings(frame, np.where(xy < 0, np.nan, xy), self._arrays["score"])

    def sweep(self) -> list[Cut]:
        thresholds = self._arrays.get("thresholds", [])
        return [(float(threshold), *self._centres(f"cut{at}")) for at, threshold in enumerate(thresholds)]

    def heat_maps(self) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
        """The video frames that have one, and the (maps, rows, columns) levels."""
        return self._arrays["heat_frames"], self._arrays["heat"]

    def _centres(self, name: str) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        table = self._arrays[name].cumsum(1, np.intp)
        return table[0], table[1:].T + 0.5
