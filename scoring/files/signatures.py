"""What a file is, by its content. Only refusals ask, so the library of signatures is loaded only then."""

import io
import re
import zlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from scoring.files.zips import list_entries

END_BYTES = 2**16  # Read from each end of a file.


class Family(Enum):
    """Kinds of file that are put right in the same way."""

    EMPTY = auto()
    IMAGE = auto()
    OTHER_IMAGE = auto()
    VIDEO = auto()
    DOCUMENT = auto()
    TABLE = auto()
    WORKBOOK = auto()
    DATA = auto()
    JSON = auto()
    XML = auto()
    ZIP = auto()
    ARCHIVE = auto()
    ARRAY = auto()
    WEIGHTS = auto()
    ONNX = auto()
    WEB_PAGE = auto()
    LFS_POINTER = auto()
    SHORTCUT = auto()
    PLACEHOLDER = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Kind:
    description: str
    family: Family


EMPTY = Kind("empty (0 bytes)", Family.EMPTY)
ZIP = Kind("a zip", Family.ZIP)
TAR = Kind("a tar archive", Family.ARCHIVE)
WORD = Kind("a Word document", Family.DOCUMENT)
SLIDES = Kind("a PowerPoint presentation", Family.DOCUMENT)
EXCEL = Kind("an Excel workbook", Family.WORKBOOK)
PYTORCH = Kind("a PyTorch checkpoint", Family.WEIGHTS)
DICOM = Kind("a DICOM file", Family.OTHER_IMAGE)
HEIC = Kind("a HEIC image", Family.OTHER_IMAGE)
MP4 = Kind("an MP4 video", Family.VIDEO)
HTML = Kind("an HTML page", Family.WEB_PAGE)
PDF = Kind("a PDF document", Family.DOCUMENT)

# By the extension that puremagic gives. Where it gives several, the first here is the likeliest.
BY_EXTENSION = {
    ".dcm": DICOM,
    ".tar": TAR,
    ".jpg .jpeg .jfif": Kind("a JPEG image", Family.IMAGE),
    ".png": Kind("a PNG image", Family.IMAGE),
    ".tif .tiff": Kind("a TIFF image", Family.IMAGE),
    ".gif": Kind("a GIF image", Family.IMAGE),
    ".webp": Kind("a WebP image", Family.IMAGE),
    ".avif": Kind("an AVIF image", Family.OTHER_IMAGE),
    ".heic .heif": HEIC,
    ".jp2": Kind("a JPEG 2000 image", Family.OTHER_IMAGE),
    ".jxl": Kind("a JPEG XL image", Family.OTHER_IMAGE),
    ".psd": Kind("a Photoshop image", Family.OTHER_IMAGE),
    ".xcf": Kind("a GIMP image", Family.OTHER_IMAGE),
    ".exr": Kind("an OpenEXR image", Family.OTHER_IMAGE),
    ".mov": Kind("a QuickTime video", Family.VIDEO),
    ".mp4 .m4v .3gp": MP4,
    ".avi": Kind("an AVI video", Family.VIDEO),
    ".mkv .webm": Kind("a Matroska or WebM video", Family.VIDEO),
    ".mpg": Kind("an MPEG video", Family.VIDEO),
    ".wmv": Kind("a Windows Media video", Family.VIDEO),
    ".flv": Kind("a Flash video", Family.VIDEO),
    ".pdf": PDF,
    ".rar": Kind("a RAR archive", Family.ARCHIVE),
    ".7z": Kind("a 7z archive", Family.ARCHIVE),
    ".gz": Kind("a gzip archive", Family.ARCHIVE),
    ".bz2": Kind("a bzip2 archive", Family.ARCHIVE),
    ".xz": Kind("an xz archive", Family.ARCHIVE),
    ".zst": Kind("a Zstandard archive", Family.ARCHIVE),
    ".pickle": Kind("a Python pickle", Family.ARRAY),
    ".sav": Kind("an SPSS data file", Family.DATA),
    ".lnk": Kind("a Windows shortcut", Family.SHORTCUT),
    ".mp3 .wav": Kind("a sound recording", Family.OTHER),
    ".exe": Kind("a Windows program", Family.OTHER),
}
# Signatures that puremagic lacks, or has too short to trust. Each is matched at the start of a file.
BY_PATTERN = {
    rb"\x93NUMPY": Kind("a NumPy array", Family.ARRAY),
    rb"MATLAB \d\.\d MAT-file": Kind("a MATLAB file", Family.ARRAY),
    rb"\x89HDF\r\n": Kind("an HDF5 file (arrays, or a Keras model)", Family.ARRAY),
    rb"\x80\x02\x8a\x0al\xfc\x9cF": PYTORCH,
    rb'.{4}\0{4}\{\s*"': Kind("a safetensors file of weights", Family.WEIGHTS),
    rb".{4}TFL3": Kind("a TensorFlow Lite model", Family.WEIGHTS),
    rb"\x08[\x03-\x1f][\x12\x1a\x22\x28\x32\x3a\x42]": Kind("an ONNX network", Family.ONNX),
    rb".{344}n[+i]1\0|.{4}n[+i]2\0": Kind("a NIfTI volume", Family.OTHER_IMAGE),
    rb"NRRD000\d|ObjectType = Image": Kind("an NRRD or MetaImage volume", Family.OTHER_IMAGE),
    rb"[\x02\x08]\0[\0\x01\x05\x08\x16]\0(UL|CS|OB|UI|.\0\0\0)": DICOM,
    rb".{4}ftypm[is]f1": HEIC,
    rb".{4}ftyp(iso\d|mp4\d|avc1|dash|XAVC)": MP4,
    rb"(.{4})?G[@A]\0.{185}(.{4})?G|G@\x11.{185}G": Kind("an MPEG video", Family.VIDEO),
    rb"BM.{4}\0{4}": Kind("a BMP image", Family.IMAGE),
    rb"P[1-6]\s+(#[^\n]*\s+)?\d+\s+\d+\s": Kind("a PPM image", Family.IMAGE),
    rb"II\+\0": Kind("a TIFF image", Family.IMAGE),
    rb"PAR1\x15": Kind("a Parquet table", Family.DATA),
    rb"<stata_dta>": Kind("a Stata data file", Family.DATA),
    rb"SQLite format 3\0": Kind("an SQLite database", Family.DATA),
    rb"book\0{4}mark": Kind("a macOS alias", Family.SHORTCUT),
    rb"bplist00.{0,200}NSURLNameKey": Kind("an iCloud placeholder", Family.PLACEHOLDER),
}
PROLOGUE = r"(?:<!--.*?-->\s*|<[?!][^>]*>\s*)*+"
# Text has no signature that a table's first cell could not share, so each of these asks for more.
BY_TEXT = {
    r"version https://git-lfs": Kind("a Git LFS pointer", Family.LFS_POINTER),
    r"/annex/objects/|(\.\./)*\.git/annex/": Kind("a git-annex pointer", Family.PLACEHOLDER),
    r"(\[DEFAULT\].*)?\[InternetShortcut\]|\[Desktop Entry\]|<\?xml.*<plist.*<key>URL<": Kind(
        "a shortcut to a web page", Family.SHORTCUT
    ),
    r'\{.*"doc_id"\s*:': Kind("a Google Drive shortcut", Family.SHORTCUT),
    r"BEGIN:VCARD": Kind("a vCard address book", Family.DATA),
    r"%PDF-\d": PDF,
    r"\{\\rtf": Kind("an RTF document", Family.DOCUMENT),
    rf"{PROLOGUE}<svg[\s>]": Kind("an SVG drawing", Family.OTHER_IMAGE),
    rf"<!doctype html|{PROLOGUE}<(html|head|body|table|meta|script|title|h1)[\s>]": HTML,
    rf"{PROLOGUE}<Error><Code>": Kind("a server's error message", Family.WEB_PAGE),
    r"<\?xml|<annotations?>": Kind("an XML file", Family.XML),
    r'\{\s*"[^"\n]*"\s*:|\[\s*(\{\s*"|\[|\]\s*$)': Kind("a JSON file", Family.JSON),
    r"[^\n{]*?([,;\t])[^\n]*\n[^\n]*\1": Kind("a text table, such as CSV", Family.TABLE),
}
# Programs' own files that are zips, by an entry that each has.
BY_ENTRY = {
    r"xl/workbook\.(xml|bin)": EXCEL,
    r"word/document\.xml": WORD,
    r"ppt/presentation\.xml": SLIDES,
    r"META-INF/manifest\.xml": Kind("an OpenDocument file", Family.WORKBOOK),
    r"Index/Document\.iwa": Kind("an Apple Numbers or Pages document", Family.DATA),
    r"model\.weights\.(h5|npz)": Kind("a Keras model", Family.WEIGHTS),
}
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
BY_STREAM = {"Workbook": EXCEL, "WordDocument": WORD, "PowerPoint Document": SLIDES}
TEXT_BYTES = 2000
BINARY = re.compile(rb"[\0-\x08\x0e-\x19]")


def identify(content: Path | bytes) -> Kind | None:
    """The kind of a file or of its bytes. None if it is unknown, as most damage leaves it, or cannot be read."""
    if isinstance(content, Path) and not content.is_file():
        return None
    with suppress(OSError), content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
        head = file.read(END_BYTES)
        if head.startswith(b"PK\3\4"):
            entries = [entry.filename for entry in list_entries(file)]
            return zip_kind(entries) if entries else None
        if head.startswith(OLD_OFFICE):
            file.seek(max(file.seek(0, io.SEEK_END) - END_BYTES, 0))
            ends = head + file.read()
            return next((kind for name, kind in BY_STREAM.items() if name.encode("utf-16-le") in ends), None)
        return _gzip_kind(head) if head.startswith(b"\x1f\x8b") else _by_head(head) if head else EMPTY
    return None


def zip_kind(entries: Collection[str]) -> Kind:
    """The kind of a zip with these entries. It is `ZIP` unless it is a program's own file."""
    listing = "\n".join(entries)
    for pattern, kind in BY_ENTRY.items():
        if re.search(f"^{pattern}$", listing, re.MULTILINE):
            return kind
    # A study's zip may hold a data.pkl too, but not beside PyTorch's note of its version.
    if (pickled := re.search(r"^([^/\n]+)/data\.pkl$", listing, re.MULTILINE)) and any(
        f"{pickled[1]}/{note}" in entries for note in ("version", ".data/version")
    ):
        return PYTORCH
    if entries and all(entry.endswith(".npy") for entry in entries):
        return Kind("a set of NumPy arrays", Family.ARRAY)
    return ZIP


def _gzip_kind(head: bytes) -> Kind | None:
    inner = None
    with suppress(zlib.error):
        inner = _by_head(zlib.decompressobj(wbits=31).decompress(head, END_BYTES) or b"\0")
    if inner == TAR:
        return Kind("a tar.gz archive", Family.ARCHIVE)
    return inner if inner and inner.family == Family.OTHER_IMAGE else _by_head(head)


def _by_head(head: bytes) -> Kind | None:
    import puremagic

    for pattern, kind in BY_PATTERN.items():
        if re.match(pattern, head, re.DOTALL):
            return kind
    text = head[:TEXT_BYTES].decode("utf-8-sig", "replace").lstrip()
    if not BINARY.search(head[:TEXT_BYTES]):
        found = (kind for sign, kind in BY_TEXT.items() if re.match(sign, text, re.DOTALL | re.IGNORECASE))
        return next(found, None)
    matches = []
    with suppress(puremagic.PureError):
        matches = puremagic.magic_string(head)
    # A short signature of plain letters also starts damaged text, and RIFF starts many formats.
    sure = {
        match.extension
        for match in matches
        if match.byte_match != b"RIFF" and (len(match.byte_match) > 2 or not match.byte_match.isascii())
    }
    return next((kind for listed, kind in BY_EXTENSION.items() if sure.intersection(listed.split())), None)
