"""Small files of kinds that Polypspot does not read, each with the words that name it."""

import bz2
import gzip
import io
import lzma
import pickle
import plistlib
import struct
import tarfile
import zipfile

import numpy as np
import xlsxwriter
from PIL import Image

NOISE = np.random.default_rng(0).bytes(600)


def written(write):
    out = io.BytesIO()
    write(out)
    return out.getvalue()


def zip_of(*names):
    def write(out):
        with zipfile.ZipFile(out, "w") as archive:
            for name in names:
                archive.writestr(name, "content")

    return written(write)


def _tar(out):
    with tarfile.open(fileobj=out, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("images/a.png"))


def _workbook(out):
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        book.add_worksheet().write_row(0, 0, ["frame", "x", "y"])


def image(kind):
    return written(lambda out: Image.effect_noise((32, 32), 50).convert("RGB").save(out, kind))


def _media(brand):
    return b"\0\0\0\x1cftyp" + brand + bytes(4) + brand * 3 + NOISE


NIFTI = struct.pack("<i", 348) + bytes(340) + b"n+1\0" + NOISE
WORKBOOK = written(_workbook)
OLD_WORD = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1144) + "WordDocument".encode("utf-16-le")
OTHER_FILES = [
    ("an MP4 video", _media(b"isom")),
    ("an MP4 video", _media(b"mp41")),
    ("a QuickTime video", b"\0\0\0\x14ftypqt  \0\0\0\0qt  " + NOISE),
    ("an AVI video", b"RIFF\0\1\0\0AVI LIST" + NOISE),
    ("a Matroska or WebM video", b"\x1a\x45\xdf\xa3" + NOISE),
    ("an MPEG video", (b"G@\0\x10" + b"\xff" * 184) * 3),
    ("a DICOM file", bytes(128) + b"DICM" + NOISE),
    ("a DICOM file", b"\x08\0\x05\0CS\x0a\0ISO_IR 100" + NOISE),
    ("a NIfTI volume", NIFTI),
    ("a NIfTI volume", gzip.compress(NIFTI)),
    ("a HEIC image", _media(b"heic")),
    ("a HEIC image", _media(b"mif1")),
    ("an AVIF image", _media(b"avif")),
    ("a JPEG 2000 image", b"\0\0\0\x0cjP  \r\n\x87\n" + NOISE),
    ("a PDF document", image("PDF")),
    ("a PDF document", b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n"),
    ("a Word document", zip_of("[Content_Types].xml", "word/document.xml", "word/media/image1.png")),
    ("a Word document", OLD_WORD),
    ("a RAR archive", b"Rar!\x1a\x07\x01\0" + NOISE),
    ("a 7z archive", b"7z\xbc\xaf\x27\x1c" + NOISE),
    ("a tar archive", written(_tar)),
    ("a tar.gz archive", gzip.compress(written(_tar))),
    ("a gzip archive", gzip.compress(b"frame,x,y\na,1,2\n")),
    ("a bzip2 archive", bz2.compress(written(_tar))),
    ("an xz archive", lzma.compress(written(_tar), preset=0)),
    ("a NumPy array", written(lambda out: np.save(out, np.zeros(3)))),
    ("a set of NumPy arrays", written(lambda out: np.savez(out, np.zeros(3)))),
    ("a MATLAB file", b"MATLAB 5.0 MAT-file, Platform: posix".ljust(124) + b"\0\1IM" + NOISE),
    ("an HDF5 file", b"\x89HDF\r\n\x1a\n" + NOISE),
    ("a Keras model", zip_of("metadata.json", "config.json", "model.weights.h5")),
    ("a PyTorch checkpoint", zip_of("net/data.pkl", "net/data/0", "net/version")),
    ("a PyTorch checkpoint", zip_of("archive/data.pkl", "archive/version")),
    ("a PyTorch checkpoint", pickle.dumps(0x1950A86A20F9469CFC6C, 2) + NOISE),
    ("a Python pickle", pickle.dumps({"a": [1, 2]})),
    ("a safetensors file", struct.pack("<Q", 8) + b'{"a":{}}'),
    ("an ONNX network", b"\x08\x08\x12\x07pytorch" + NOISE),
    ("an HTML page", b"\n<!DOCTYPE html><html><title>Virus scan warning</title>,\n,</html>"),
    ("an HTML page", b"<html>\r\n<head><title>404 Not Found</title></head></html>"),
    ("a Git LFS pointer", b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"),
    ("a Windows shortcut", b"L\0\0\0\x01\x14\x02\0" + NOISE),
    ("a shortcut to a web page", b"[InternetShortcut]\r\nURL=https://example.org/\r\n"),
    ("a Google Drive shortcut", b'{"":"Do not edit","doc_id":"1a","resource_key":""}'),
    ("an iCloud placeholder", plistlib.dumps({"NSURLNameKey": "a.png"}, fmt=plistlib.FMT_BINARY)),
    ("empty", b""),
]
