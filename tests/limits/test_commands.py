"""Past a limit, the real commands name the cause within the caps. Real studies pass under the same memory."""

import zipfile

import numpy as np
import pytest

from tests.limits.bombs import black_png, declaring, entries, picture, squares, unzipped, workbook, zipped

POINTS = [["frame", "x", "y"], ["polyp-one", 160, 180]]
FRAMES = ("polyp-one", "polyp-two", "clear-a", "clear-b")


def pair(mask):
    return zipped({"images/a.png": mask, "masks/a.png": mask})


def single_quoted(book):
    return zipped({name: xml.replace(b'"', b"'") for name, xml in unzipped(book).items()})


SOURCES = {
    "zip bomb": (lambda: declaring(4 * 10**9, map(str, range(76))), "unpacks to more than 300 GB"),
    "zip bomb that lies": (lambda: declaring(10, ["a.png"]), "is damaged"),
    "bzip2": (lambda: zipped({"a.png": bytes(10**6)}, zipfile.ZIP_BZIP2), "rare kind of compression"),
    "one entry too many": (lambda: entries(250_001), "more than 250,000 files"),
    "millions of entries": (lambda: entries(1000, times=2500), "more than 250,000 files"),
    "deep folders": (lambda: zipped({"a/" * 1500 + "a.png": b""}), "more than 32 deep"),
    "pixel bomb": (lambda: pair(black_png(20_000)), "more than 40 million pixels"),
    "just too many pixels": (lambda: pair(black_png(6_328)), "more than 40 million pixels"),
    "a million specks": (lambda: pair(squares(1000, 1)), "masks/a.png has 1,000,000 separate regions"),
    "lesions past 16 bits": (lambda: pair(squares(257, 8)), "masks/a.png has 66,049 separate regions"),
}
MODELS = {
    "rows": (lambda: b"frame,x,y\n" + b"clear-a,5,5\n" * 2_000_001, "more than 2,000,000 rows"),
    "points": (lambda: b"frame,x,y\n" + b"clear-a,5,5\n" * 250_001, "more than 250,000 detections"),
    "columns": (lambda: b"frame,x,y" + b"," * 100_000, "more than 100,000 columns"),
    "one endless row": (lambda: b"frame,x,y" + b"," * 50_000_001, "more than 50,000,000 cells"),
    "short rows under a wide heading": (
        lambda: b"frame,x,y" + b"," * 50_000 + b"z\n" + b"a\n" * 50_000,
        "more than 50,000,000 cells",
    ),
    "many headings": (lambda: b"frame," + b",".join(b"%d" % n for n in range(50_000)), "has the columns"),
    "many wrong names": (
        lambda: b"frame,x,y\n" + b"".join(b"polyp-%d,5,5\n" % n for n in range(50_000)),
        "and 49950 more",
    ),
    "workbook bomb": (lambda: declaring(6 * 10**8, ["xl/workbook.xml"]), "unpacks to over 500 MB"),
    "a cell far down": (lambda: workbook(POINTS, ("Z", 1_048_576)), "more than 20,000,000 cells"),
    "a cell far across": (lambda: workbook(POINTS, ("XFD", 5000)), "more than 20,000,000 cells"),
    "a cell in the far corner": (lambda: workbook(POINTS, ("XFD", 1_048_576)), "more than 20,000,000 cells"),
    "a far cell in single quotes": (
        lambda: single_quoted(workbook(POINTS, ("XFD", 5000))),
        "20,000,000 cells",
    ),
    "a lone last cell": (lambda: workbook([], ("XFD", 1_048_576)), "more than 20,000,000 cells"),
    "boxes": (lambda: b"[" + b"{}," * 250_000 + b"{}]", "more than 250,000 detections"),
    "JSON of empty objects": (lambda: b"[" + b"{}," * 25_000_000 + b"{}]", "more than 3,000,000 lists"),
    "nested JSON": (lambda: b"[" * 100_000, "is not JSON"),
    "a million specks": (
        lambda: zipped(dict.fromkeys((f"{frame}.png" for frame in FRAMES), squares(1000, 1))),
        "clear-a.png has 1,000,000 separate regions",
    ),
}
IN_JSON, IN_A_ZIP = {"boxes", "JSON of empty objects", "nested JSON"}, {"a million specks"}


def assert_refused(done, cause):
    assert done.code == 1, done
    assert cause in done.output
    assert "Traceback" not in done.output


def put(folder, content, name="given"):
    (folder / name).write_bytes(content)
    return folder / name


@pytest.mark.parametrize("case", SOURCES)
def test_a_source_past_a_limit(site, tmp_path, case):
    make, cause = SOURCES[case]
    assert_refused(site.capped("import_study", put(tmp_path, make()), "--slug", "bomb"), cause)


@pytest.mark.parametrize("case", MODELS)
def test_a_model_past_a_limit(site, tmp_path, case):
    make, cause = MODELS[case]
    name = "given.json" if case in IN_JSON else "given.zip" if case in IN_A_ZIP else "given"
    assert_refused(site.capped("evaluate", site.source, put(tmp_path, make(), name)), cause)


def test_a_file_that_is_too_large_is_not_read(site, tmp_path):
    huge = put(tmp_path, b"[", "given.json")
    with huge.open("ab") as file:
        file.truncate(2 * 10**9)  # Sparse, and more than the cap on memory.
    qualtrics = ("import_qualtrics", "small", huge, "--experience", "Q1", "--device", "Q2", "--qsf", huge)
    assert_refused(site.capped("import_readings", "small", huge), "larger than 250 MB")
    assert_refused(site.capped("import_model", "small", huge, "--name", "net"), "over 100 MB")
    assert_refused(site.capped("evaluate", site.source, huge, "--baseline", huge), "over 500 MB")
    assert_refused(site.capped(*qualtrics), "over 100 MB")


@pytest.mark.parametrize("way", ["../{name}", "a\\..\\..\\{name}", "{folder}/{name}"])
def test_a_zip_entry_cannot_leave_its_folder(site, tmp_path, way):
    source = put(tmp_path, zipped({way.format(folder=tmp_path, name="escaped"): b"x"}))
    assert_refused(site.capped("evaluate", source, source), "points outside it")
    assert not (tmp_path / "escaped").exists()


def test_the_caps_bite(site):
    code, output = site.capped("shell", "-c", "bytearray(2 * 10**9)")
    assert (code, "This machine ran out of memory" in output) == (2, True)
    assert site.capped("shell", "-c", "while True: pass", seconds=1).code < 0


def test_a_4k_frame_passes(site, tmp_path):
    mask = np.zeros((2160, 3840), np.uint8)
    mask[1000:1400, 2000:2400] = 255
    frame = picture(np.dstack([mask, mask // 2, mask // 3]), "JPEG")
    source = put(tmp_path, zipped({"images/a.jpg": frame, "masks/a.png": picture(mask)}))
    done = site.capped("import_study", source, "--slug", "large")
    assert done.code == 0, done
    assert "1 lesion" in done.output


def test_5000_frames_pass(site, tmp_path):
    frame, names = picture(np.zeros((8, 8, 3), np.uint8), "BMP"), [f"f{n}" for n in range(5000)]
    table = "frame,lesions\n" + "".join(f"{name},0\n" for name in names)
    source = put(tmp_path, zipped({"frames.csv": table} | {f"images/{name}.bmp": frame for name in names}))
    points = put(tmp_path, ("frame,x,y\n" + "".join(f"{name},5,5\n" for name in names)).encode(), "net.csv")
    done = site.capped("evaluate", source, points, seconds=40)
    assert "5000 detections from points on 5000 frames" in done.output
