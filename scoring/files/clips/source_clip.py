"""One clip of a source, read with its truth."""

from dataclasses import dataclass, field
from pathlib import Path

from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import Tracks
from scoring.rules.frames import Size


@dataclass(frozen=True)
class SourceClip:
    """`video` is the H.264 file that readers get, which may be gone once the next clip is read.

    `jpeg` is its first video frame. `tracks` is None if it still needs outlines. `identities` says how its regions
    became lesions: "given" by the truth's ids, "single" as it never shows two, or "linked" by their overlap.
    The other fields are those of a `SourceFrame`.
    """

    name: str
    size: Size
    timing: Timing
    video: Path
    jpeg: bytes
    fingerprint: str
    tracks: Tracks | None
    identities: str = ""
    form: str = "mask"
    case: str = ""
    modality: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    folder: str = ""
    headings: dict[str, str] = field(default_factory=dict)
