"""Saying what a refused file really is, and what to send instead."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from scoring.errors import InputError
from scoring.files.signatures import Family, Kind, identify

EXTENSIONS_LOOKED_AT, KINDS_LISTED = 20, 3
# What stands in for a file is put right in the same way, whatever was expected.
STAND_INS = {
    Family.EMPTY: "Copy or download it again. If it is kept in the cloud, open it on this computer first.",
    Family.WEB_PAGE: "A failed download leaves such a page. Open the link in a browser, and save the file itself.",
    Family.LFS_POINTER: 'Run "git lfs pull" in its repository, or download the file itself.',
    Family.SHORTCUT: "Give the file that it points to, downloading it if need be.",
    Family.PLACEHOLDER: "Download the file itself to this computer first.",
}
UNPACK = "Unpack it, and give what it holds."
AS_IMAGES = {
    Family.VIDEO: "Save the frames that you need as PNG or JPEG images.",
    Family.OTHER_IMAGE: "Save each picture as PNG or JPEG.",
    Family.DOCUMENT: "Give the pictures themselves, as PNG or JPEG.",
    Family.ARRAY: "If it holds pictures or masks, save each as PNG or TIFF.",
}
AS_CLIP = (
    'To use it as a clip, give it with no still frames, under a name that ends in its format, as "a.mp4".'
)
RUN_IT = "Run the network on the frames, and give its masks, boxes or points."


@dataclass(frozen=True)
class Expected:
    """What a place takes: its name, the families that it reads, and what to do with any other file.

    `advice` is for the families that need more than `send` says.
    """

    noun: str
    families: Collection[Family]
    send: str
    advice: Mapping[Family, str] = field(default_factory=dict)

    def fix(self, kind: Kind) -> str:
        return STAND_INS.get(kind.family) or self.advice.get(kind.family, self.send)

    def refusal(self, name: str, kind: Kind) -> str:
        joint = "so it is not" if kind.family == Family.EMPTY else "not"
        return f"{name} is {kind.description}, {joint} {self.noun}. {self.fix(kind)}"


IMAGE = Expected(
    "an image that can be read",
    {Family.IMAGE},
    "Give a PNG, JPEG or TIFF image.",
    AS_IMAGES | {Family.ZIP: UNPACK, Family.ARCHIVE: UNPACK},
)
TABLE = Expected(
    "a table that can be read",
    {Family.TABLE, Family.WORKBOOK},
    "Give the table as CSV or as an Excel workbook.",
    {Family.ZIP: UNPACK, Family.ARCHIVE: UNPACK},
)
FOLDER = Expected(
    "a folder or a zip",
    {Family.ZIP},
    "Give the folder that holds the images, or a zip of it.",
    AS_IMAGES | {Family.ARCHIVE: "Unpack it, and give the folder or a zip of it.", Family.VIDEO: AS_CLIP},
)
PREDICTIONS = Expected(
    "predictions that can be read",
    {Family.ZIP, Family.TABLE, Family.WORKBOOK, Family.JSON, Family.XML, Family.IMAGE},
    "Give a folder or zip of masks (PNG, JPEG or TIFF), a COCO JSON file, or a table of points or boxes.",
    {
        Family.ARCHIVE: FOLDER.advice[Family.ARCHIVE],
        Family.VIDEO: "Give a mask for each video frame, as PNG in a folder for each clip, or a table of boxes.",
        Family.OTHER_IMAGE: "Save each frame's mask as PNG or TIFF.",
        Family.ARRAY: f"If it holds masks, save each as PNG or TIFF. If it is a network: {RUN_IT}",
        Family.WEIGHTS: f"{RUN_IT} The study's own researchers may instead export it as ONNX.",
        Family.ONNX: f"{RUN_IT} The study's own researchers may instead give it by itself, named .onnx.",
    },
)


def describe(path: Path) -> str | None:
    """What a file is, such as "an MP4 video". None if that is unknown."""
    kind = identify(path)
    return kind.description if kind else None


def other_kind(content: Path | bytes, name: str, expected: Expected) -> str | None:
    """The refusal of a file that is not what was expected. None if it is, or may be that and damaged."""
    kind = identify(content)
    return expected.refusal(name, kind) if kind and kind.family not in expected.families else None


@contextmanager
def naming_other_kinds(content: Path | bytes, name: str, expected: Expected) -> Iterator[None]:
    """If the block refuses the file, and it is of another kind than expected, say that instead."""
    try:
        yield
    except InputError as error:
        if refusal := other_kind(content, name, expected):
            raise InputError(refusal) from error
        raise


def other_kinds_in(folder: Path, files: Sequence[PurePath], expected: Expected) -> list[str]:
    """For a folder that holds nothing of use: a sentence or two on one file of each kind that it does hold."""
    examples: dict[str, PurePath] = {}
    for file in files:
        examples.setdefault(file.suffix.lower(), file)
    found: dict[Kind, PurePath] = {}
    for file in list(examples.values())[:EXTENSIONS_LOOKED_AT]:
        if kind := identify(folder / file):
            found.setdefault(kind, file)
    told = [
        f"{file} is {kind.description}. {UNPACK if kind.family == Family.ZIP else expected.fix(kind)}"
        for kind, file in found.items()
        # A note or a table beside the files is not what their owner mistook for frames or predictions.
        if kind.family not in (Family.TABLE, Family.WORKBOOK, Family.JSON, Family.XML)
    ]
    return told[:KINDS_LISTED]
