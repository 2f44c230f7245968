"""A frame's picture in a source: one file, or one for each colour."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from PIL import Image

from scoring.errors import InputError
from scoring.files.images.decoding import Geometry, check_image
from scoring.files.images.depths import find_depths
from scoring.files.images.frames import FrameImage, open_frame
from scoring.files.images.opening import open_image
from scoring.files.images.samples import Depth


@dataclass(frozen=True)
class FrameFile:
    """Paths are relative to the source's folder. `channels`, if any, are the red, green and blue files."""

    path: PurePath
    channels: tuple[PurePath, ...] = ()
    depth: Depth | None = None

    def open(self, folder: Path) -> FrameImage:
        if not self.channels:
            return open_frame(folder / self.path, str(self.path), self.depth)
        planes = [open_image(folder / file, str(file)) for file in self.channels]
        for file, plane in zip(self.channels, planes, strict=True):
            if plane.mode != "L" or plane.size != planes[0].size:
                raise InputError(
                    f"{file} is named as one channel of a frame, but the three are not 8-bit grey and of one "
                    "size. Save the frame as one colour image."
                )
        return FrameImage(Geometry.of(planes[0]), Image.merge("RGB", planes))

    def check(self, folder: Path) -> tuple[Geometry, str]:
        """The frame's geometry and a digest of its bytes, without decoding it where that can be avoided."""
        geometry = (
            self.open(folder).geometry if self.channels else check_image(folder / self.path, str(self.path))
        )
        digests = []
        for path in self.channels or [self.path]:
            with (folder / path).open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
        return geometry, "".join(digests)


def with_depths(folder: Path, frames: Mapping[str, FrameFile]) -> tuple[dict[str, FrameFile], list[str]]:
    """The frames with the bit depth that the set gives each, and warnings about that."""
    depths = find_depths(folder, [file.path for file in frames.values()])
    return {name: replace(file, depth=depths.of(file.path)) for name, file in frames.items()}, depths.warnings
