"""Pixels that Pillow cannot hold, and how they become 8-bit ones."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from scoring.errors import InputError

MAX_SAMPLE_BYTES = 250_000_000  # The largest frame in 16-bit colour, or a 4K one in 64-bit floats.
# Capture cards store 8 to 14 bits in 16, and say so nowhere.
WHITES = tuple(2**bits - 1 for bits in (8, 10, 12, 14, 16, 24, 32))
# Floats run to 1, or to about 3 if they were standardised. Resizing leaves some a little over.
FLOAT_WHITES, OVERSHOOT = (1, 3), 1.25
STRIP_ROWS = 64
MODES = {1: "L", 3: "RGB", 4: "CMYK"}


@dataclass(frozen=True, order=True)
class Depth:
    """The value that is shown as white. Black is 0, or as far below 0 if the values are `signed`."""

    white: int
    signed: bool = False


@dataclass(frozen=True)
class Samples:
    """An image's own values: `colour` is (height, width, channels) in grey, RGB or CMYK.

    `white` is the full scale, where the file states it. `info` is as Pillow's, with "orientation" and "lossy".
    """

    colour: NDArray
    alpha: NDArray | None = None
    premultiplied: bool = False
    white: int | None = None
    info: dict[Any, Any] = field(default_factory=dict)
    format: str = ""

    @classmethod
    def of(cls, image: Image.Image) -> "Samples":
        """The values of a grey image of more than 8 bits."""
        info = {key: value for key, value in image.info.items() if key != "transparency"}
        return cls(
            np.asarray(image)[..., None], white=info.get("white"), info=info, format=image.format or ""
        )

    @property
    def size(self) -> tuple[int, int]:
        return self.colour.shape[1], self.colour.shape[0]

    @property
    def grey(self) -> bool:
        return self.colour.shape[2] == 1 and self.alpha is None

    def upright(self) -> "Samples":
        """Turned as the EXIF orientation in `info` asks."""
        orientation = self.info["orientation"]
        alpha = None if self.alpha is None else turn(self.alpha, orientation)
        return replace(self, colour=turn(self.colour, orientation), alpha=alpha)

    def own_depth(self) -> Depth:
        """The depth that the file states, or else the least that holds its values, hot pixels aside."""
        if self.white:
            return Depth(self.white)
        peak, some = _peak(self.colour), _finite(self.colour[::7, ::7])
        below = some[some < -0.1 * max(peak, 0)]
        # One value below 0 is padding, and a few are noise.
        if below.size > 0.01 * some.size and below.min() < below.max():
            return Depth(
                white_for(max(peak, -float(below.min()) - (some.dtype.kind == "i")), some.dtype), True
            )
        return Depth(white_for(peak, some.dtype))

    def to_image(self, depth: Depth) -> Image.Image:
        """The 8-bit image, in which `depth` spans black to white."""
        bands = self._narrowed(self.colour, depth)
        mode = MODES[bands.shape[2]]
        if self.alpha is not None and mode != "CMYK":
            opaque = self.white or white_for(float(_finite(self.alpha).max()), self.alpha.dtype)
            bands = np.dstack([bands, self._narrowed(self.alpha, Depth(opaque))])
            mode += "a" if self.premultiplied else "A"
        image = Image.frombytes(mode, self.size, bands.data)
        image = image.convert(mode.upper()) if mode.endswith("a") else image
        image.info = dict(self.info)
        return image

    def _narrowed(self, values: NDArray, depth: Depth) -> NDArray[np.uint8]:
        # Baselines hold fingerprints of 16-bit colour as Pillow narrows it: PPM is rounded, the others are cut.
        cut = depth == Depth(65535) and values.dtype == np.uint16 and not self.grey and self.format != "PPM"
        # Looking each value up is several times as fast as scaling it.
        table = (
            _scaled(np.arange(256**values.itemsize), depth) if values.dtype in (np.uint8, np.uint16) else None
        )
        narrowed = np.empty(values.shape, np.uint8)
        for top in range(0, len(values), STRIP_ROWS):
            strip = values[top : top + STRIP_ROWS]
            strip = strip >> 8 if cut else _scaled(strip, depth) if table is None else table.take(strip)
            narrowed[top : top + STRIP_ROWS] = strip
        return narrowed


def _scaled(values: NDArray, depth: Depth) -> NDArray[np.uint8]:
    black = -depth.white if depth.signed else 0
    values = _finite(values if values.dtype == np.float32 else values.astype(float))
    return np.rint((values.clip(black, depth.white) - black) / (depth.white - black) * 255).astype(np.uint8)


def white_for(peak: float, kind: np.dtype) -> int:
    """The least usual full scale that holds `peak`."""
    white = next((white for white in WHITES if peak <= white), WHITES[-1])
    if kind.kind == "f":
        return next((small for small in FLOAT_WHITES if peak <= small * OVERSHOOT), white)
    return min(white, int(np.iinfo(kind).max))


def turn(values: NDArray, orientation: int) -> NDArray:
    """An array of (height, width, ...) made upright, given its EXIF orientation."""
    values = values.swapaxes(0, 1) if orientation >= 5 else values
    return values[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]


def check_size(name: str, pixels: int, most: int, bytes_per_pixel: int = 0) -> None:
    """Refuse an image that would take too much memory, before it is decoded."""
    if pixels > most:
        raise too_many_pixels(name, most)
    if pixels * bytes_per_pixel > MAX_SAMPLE_BYTES:
        raise InputError(
            f"{name} takes more than {MAX_SAMPLE_BYTES // 10**6} MB once decoded. "
            "Save it at a smaller size, or with fewer bits or channels."
        )


def too_many_pixels(name: str, most: int) -> InputError:
    return InputError(f"{name} has more than {most / 1e6:.3g} million pixels. Save it at a smaller size.")


def not_colours(name: str, channels: int) -> InputError:
    return InputError(
        f"{name} has {channels} channels that are not colours, such as one for the background and one for "
        "polyps. Keep only the polyp channel, and save it as a grey image."
    )


def _finite(values: NDArray) -> NDArray:
    return np.nan_to_num(values, posinf=0, neginf=0) if values.dtype.kind == "f" else values


def _peak(colour: NDArray) -> float:
    """The highest value that fills three by three pixels, as no hot pixel or line of metadata does."""
    if min(colour.shape[:2]) < 3:
        return float(_finite(colour).max())
    peaks = []
    for top in range(0, len(colour) - 2, STRIP_ROWS):
        strip = _finite(colour[top : top + STRIP_ROWS + 2])
        strip = np.minimum(np.minimum(strip[:-2], strip[1:-1]), strip[2:])
        peaks.append(np.minimum(np.minimum(strip[:, :-2], strip[:, 1:-1]), strip[:, 2:]).max())
    return float(max(peaks))
