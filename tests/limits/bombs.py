"""Small files that ask for a great deal."""

import io
import struct
import zipfile
import zlib

import numpy as np
import xlsxwriter
from PIL import Image

SHEET = "xl/worksheets/sheet1.xml"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def declaring(size, names):
    """A zip whose entries each claim to unpack to `size` bytes."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, bytes(10**6))
            archive.getinfo(name).file_size = size
    return out.getvalue()


def entries(count, times=1):
    """A zip that is nearly all index. Writing each entry properly would take seconds."""
    record = struct.pack("<4s4B4HL2L5H2L", b"PK\1\2", 20, 0, 20, 0, *[0] * 7, 7, *[0] * 6)
    start, index = b"PK\3\4" + bytes(26), b"".join(record + b"%07d" % n for n in range(count)) * times
    return start + index + struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 0xFFFF, 0xFFFF, len(index), len(start), 0)


def picture(values, kind="PNG", **options):
    out = io.BytesIO()
    Image.fromarray(values).save(out, kind, **options)
    return out.getvalue()


def black_png(side):
    """A whole, valid PNG of one bit a pixel, made without holding its pixels."""

    def chunk(content):
        return struct.pack(">L", len(content) - 4) + content + struct.pack(">L", zlib.crc32(content))

    header = struct.pack(">2L5B", side, side, 1, 0, 0, 0, 0)
    rows = zlib.compress(bytes((1 + side // 8) * side), 1)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def squares(across, side):
    """A mask of `across` × `across` separate squares."""
    return picture(np.tile(np.pad(np.full((side, side), 255, np.uint8), (0, 1)), (across, across)))


def workbook(rows, *strays):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        written = "".join(
            f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row>' for column, row in strays
        ).encode()
    parts = unzipped(out.getvalue())
    sheet = parts[SHEET].replace(b"<sheetData/>", b"<sheetData></sheetData>")
    return zipped(parts | {SHEET: sheet.replace(b"</sheetData>", written + b"</sheetData>")})
