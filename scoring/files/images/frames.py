"""A frame's file as the picture that readers and networks are shown, and as its fingerprint."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from scoring.files.images import fingerprints
from scoring.files.images.decoding import Geometry, decode_frame
from scoring.files.images.opening import to_srgb
from scoring.files.images.samples import Depth, Samples

# Published baselines rest on these, so they never change.
FINGERPRINT_WHITES = (255, 1023, 4095, 65535)


@dataclass(frozen=True)
class FrameImage:
    """`image` is upright 8-bit sRGB. A frame of more than 8 bits keeps its `samples`, and their `depth`."""

    geometry: Geometry
    image: Image.Image
    samples: Samples | None = None
    depth: Depth | None = None

    def fingerprint(self) -> str:
        """The fingerprint of the picture at the file's own depth, which published baselines hold.

        A source with fewer or more frames may be shown at another depth, and must still match them.
        """
        samples, shown = self.samples, self.depth
        if not samples or not shown or shown.signed or shown.white > 65535:
            return fingerprints.of_frame(self.image)
        floats = samples.colour.dtype.kind == "f"
        if samples.grey:
            samples = replace(samples, colour=_whole_numbers(samples.colour))
            own = Depth(next(white for white in FINGERPRINT_WHITES if samples.colour.max() <= white))
        else:
            own = Depth(65535) if shown.white > 4095 and not samples.white else samples.own_depth()
        same = own == shown and not floats
        return fingerprints.of_frame(self.image if same else to_srgb(samples.to_image(own)))


def open_frame(path: Path, name: str, depth: Depth | None = None) -> FrameImage:
    """Decode a frame. `depth` is its set's, from `find_depths`; without one, the frame's own values decide."""
    decoded = decode_frame(path, name)
    geometry = Geometry.of(decoded)
    if not isinstance(decoded, Samples):
        return FrameImage(geometry, to_srgb(decoded))
    depth = depth or decoded.own_depth()
    return FrameImage(geometry, to_srgb(decoded.to_image(depth)), decoded, depth)


def _whole_numbers(values: NDArray) -> NDArray[np.uint16]:
    if values.dtype.kind == "f":
        values = np.nan_to_num(values.astype(np.float32) if values.itemsize < 4 else values)
        values = np.rint(values * 255 if values.max() <= 1 else values)
    return values.clip(0, 65535).astype(np.uint16)
