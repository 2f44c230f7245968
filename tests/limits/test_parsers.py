"""A spoilt file is read or refused with an InputError. Each fuzz first proves that its sample is valid."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial

import numpy as np
import pytest
from django.core.management import call_command
from django.db import transaction
from hypothesis import strategies as st

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files import baseline
from scoring.files.folders import open_folder
from scoring.files.images.decoding import check_image
from scoring.files.options import ReadOptions
from scoring.files.predictions import read_predictions
from scoring.files.sources import read_source
from scoring.files.tables import read_table
from survey import standalone
from survey.baselines.publishing import publish
from survey.imports.qualtrics import drafts, files
from survey.recruiting import contact_lists, contacts
from survey.studies.importing import import_study
from tests.limits.bombs import picture, unzipped, workbook, zipped
from tests.limits.fuzzing import as_csv, replaced, spoilt_bytes, spoilt_json, spoilt_table
from tests.support import annotations
from tests.support.protocol import add_readers
from tests.survey.qualtrics import surveys

SIZES = {"a": (24, 16), "b": (24, 16)}
MASK = np.pad(np.full((8, 8), 255, np.uint8), ((4, 4), (8, 8)))
COLOUR = np.dstack([MASK, MASK // 2, MASK // 3])
IMAGES = {
    "png": picture(MASK),
    "jpg": picture(COLOUR, "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\3\0\0\0\0\0\0\0"),
    "tif": picture(MASK.astype(np.float32), "TIFF", compression="tiff_lzw"),
    "bmp": picture(MASK > 0, "BMP"),
    "webp": picture(COLOUR, "WEBP"),
    "gif": picture(COLOUR, "GIF"),
    "ppm": picture(MASK > 0, "PPM"),
}
BOXES = [["frame", "x", "y", "width", "height", "score"], ["a", 8, 4, 8, 8, 0.9], ["b", 2, 3, 4, 2.5, 0.2]]
COCO = {
    "images": [{"id": 1, "file_name": "a.jpg", "width": 48, "height": 32}, {"id": 2, "file_name": "b.jpg"}],
    "annotations": [{"image_id": 1, "category_id": 1, "bbox": [8, 4, 8, 8], "score": 0.9}],
}
RESULTS = [{"image_id": "a", "bbox": [8, 4, 8, 8], "attributes": {"score": 0.9}}]
SQUARE = [8, 4, 16, 4, 16, 12, 8, 12]
ANNOTATIONS = {
    "coco.json": annotations.coco(
        {"bbox": [8, 4, 8, 8], "segmentation": [[*SQUARE, 7, 8]], "iscrowd": 0},
        {"segmentation": annotations.encoded(MASK > 0), "iscrowd": 1},
        {"segmentation": {"size": [16, 24], "counts": [16, 64, 304]}},
        size=(24, 16),
        images=["a.png"],
    ),
    "a.json": annotations.labelme(
        annotations.drawn("rectangle", SQUARE, group_id=1),
        annotations.drawn("circle", [9, 9, 14, 9], group_id=1),
        annotations.drawn("mask", [0, 0, 23, 15], mask=annotations.png_text(MASK > 0)),
        size=(24, 16),
    ),
    "a.xml": annotations.voc((9, 5, 16, 12, "<score>1</score>"), size=(24, 16)).encode(),
    "a.txt": b"0 0.5 0.5 0.4 0.6 0.9\n1 0.1 0.1 0.9 0.1 0.5 0.9 0.8\n",
}


def outlines(segmentation, count=1):
    return annotations.coco(*[{"segmentation": segmentation}] * count)


def entities(declarations):
    return f"<!DOCTYPE annotation [{declarations}]><annotation><folder>&e9;</folder></annotation>"


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
TOO_MUCH = {
    "entities that multiply": ("a.xml", lambda: entities(LAUGHS), "DOCTYPE or entities"),
    "an entity from a file": (
        "a.xml",
        lambda: entities('<!ENTITY e9 SYSTEM "b.xml">'),
        "DOCTYPE or entities",
    ),
    "large XML": ("a.xml", lambda: "<annotation>" + "<a>" * 700_000, "is over 2 MB"),
    "a long number in XML": (
        "a.xml",
        lambda: annotations.voc(("9" * 10**6 + "x", 1, 2, 3)),
        "Write a number",
    ),
    "a long number in text": ("a.txt", lambda: "9" * 10**6 + "x", "A YOLO line is"),
    "many lines": ("a.txt", lambda: "0 1 1 1 1\n" * 250_001, "more than 250,000"),
    "a far vertex": ("t.json", lambda: outlines([[-1e8, 9, 1e8, 9, 50, 90]]), "2,000,000 px long"),
    "a zigzag": ("t.json", lambda: outlines([[0, 0, 199, 99] * 6000]), "2,000,000 px long"),
    "many parts": ("t.json", lambda: outlines([SQUARE] * 10_001), "more than 10,000"),
    "a huge RLE": ("t.json", lambda: outlines({"size": [10**5] * 2, "counts": [0, 10**10]}), "40 million"),
    "a short RLE": ("t.json", lambda: outlines({"size": [100, 200], "counts": "5"}), "does not add up"),
    "an RLE cut short": (
        "t.json",
        lambda: outlines({"size": [100, 200], "counts": "5o"}),
        "not a run-length",
    ),
    "a long RLE": ("t.json", lambda: outlines({"size": [9, 9], "counts": "0" * 2_000_001}), "longer than"),
    "many large RLEs": (
        "t.json",
        lambda: outlines({"size": [4000, 8000], "counts": [0, 32_000_000]}, 13),
        "cover more than 400,000,000",
    ),
    "a mask larger than its corners": (
        "a.json",
        lambda: annotations.labelme(
            annotations.drawn("mask", SQUARE, mask=annotations.png_text(np.ones((999, 999))))
        ),
        "too large for its",
    ),
}


@pytest.fixture
def fuzz(crashes, tmp_path):
    def fuzz(examples, valid, strategy, read, name="given"):
        def attempt(content):
            path = tmp_path / name
            path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
            read(path)

        attempt(valid)
        crashes.fuzz(examples, strategy, attempt)
        assert crashes.refused

    return fuzz


def undone(work):
    def run(path):
        with transaction.atomic():
            work(path)
            transaction.set_rollback(True)

    return run


def command(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=out)
    out.getvalue().encode()


def predictions(path):
    json.dumps(read_predictions(path, SIZES).notes, ensure_ascii=False).encode()


def test_tables_of_boxes(fuzz):
    fuzz(30, as_csv(BOXES), spoilt_table(BOXES), predictions)


@pytest.mark.parametrize("document", [COCO, RESULTS], ids=["dataset", "results"])
def test_coco(fuzz, document):
    fuzz(30, document, spoilt_json(document), predictions, "given.json")


@pytest.mark.parametrize("name", ANNOTATIONS)
def test_annotations_as_truth_and_predictions(fuzz, tmp_path, name):
    def read(path):
        with suppress(InputError):
            predictions(path if name == "coco.json" else path.parent)
        with suppress(Ambiguous):
            list(read_source(path.parent, display=False, options=ReadOptions(ask=True)))
        for frame in read_source(path.parent, display=False, options=ReadOptions(as_given=True)):
            assert b"\0" not in "".join(frame.warnings).encode()

    (tmp_path / "a.png").write_bytes(picture(np.full((16, 24, 3), (170, 80, 70), np.uint8)))
    valid = ANNOTATIONS[name]
    fuzz(40, valid, spoilt_bytes(valid) if isinstance(valid, bytes) else spoilt_json(valid), read, name)


@pytest.mark.parametrize("case", TOO_MUCH)
def test_annotations_past_a_limit(tmp_path, case):
    name, make, cause = TOO_MUCH[case]
    annotations.put(tmp_path, {f"labels/{name}": make(), "images/a.png": None, "images/b.png": None})
    with pytest.raises(InputError, match=cause):
        read_predictions(tmp_path / "labels", annotations.FRAMES)
    with pytest.raises(InputError, match=cause):
        list(read_source(tmp_path))


def test_a_yaml_bomb_is_not_expanded(tmp_path):
    levels = [f"n{n}: &n{n} {{<<: [{', '.join([f'*n{n - 1}'] * 9)}]}}" for n in range(1, 30)]
    bomb = "\n".join(["n0: &n0 {a: b}", *levels, "names: [*n29]"])
    found = annotations.predicted(tmp_path, {"a.txt": "0 0.5 0.5 0.1 0.1", "data.yaml": bomb})
    assert annotations.points(found) == [(0, 100, 50)]


def test_workbooks(fuzz):
    valid = workbook(BOXES)
    parts = unzipped(valid)
    inside = [
        spoilt_bytes(parts[name]).map(lambda xml, name=name: zipped(parts | {name: xml}))
        for name in ("xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/workbook.xml")
    ]
    fuzz(40, valid, st.one_of(spoilt_bytes(valid), *inside), partial(read_table, required=["frame"]))


def test_zips(fuzz):
    def read(path):
        with files.unzipped(path, "given"), open_folder(path):
            pass

    valid = zipped({"images/é.png": b"frame" * 9, "b.csv": b"x"})
    fuzz(40, valid, spoilt_bytes(valid), read)


@pytest.mark.parametrize("kind", IMAGES)
def test_images_as_frames_masks_and_predictions(fuzz, tmp_path, kind):
    def read(path):
        (tmp_path / f"a_mask.{kind}").write_bytes(path.read_bytes())
        (tmp_path / f".model/a.{kind}").write_bytes(path.read_bytes())
        with suppress(InputError):
            check_image(path, "a")
        (frame,) = read_source(tmp_path)
        read_predictions(tmp_path / ".model", {"a": (frame.width, frame.height)}, sweep=False)

    (tmp_path / ".model").mkdir()
    fuzz(12, IMAGES[kind], spoilt_bytes(IMAGES[kind]), read, f"a.{kind}")


def test_frames_csv(fuzz, db, tmp_path):
    rows = [["frame", "case", "modality", "lesions", "note"], ["a", "Ana", "WLI", 1, "x"]]
    for name in ("a.png", "a_mask.png"):
        (tmp_path / name).write_bytes(IMAGES["png"])
    read = undone(lambda path: import_study(read_source(path.parent), "fuzzed"))
    fuzz(30, as_csv(rows), spoilt_table(rows), read, "frames.csv")


def test_readings(fuzz, study):
    rows = [["reader", "experience", "device", "frame", "position", "seconds", "x", "y"]]
    rows += [["Ana", ">1000", "phone", "polyp-one", 1, 4.5, 160, 180]]
    rows += [["Ana", ">1000", "phone", "clear-a", 2, "", "", ""]]
    fuzz(20, as_csv(rows), spoilt_table(rows), undone(partial(command, "import_readings", "small")))


@pytest.mark.parametrize("first", [0, 1], ids=["headings", "bare"])
def test_contacts(fuzz, study, first):
    def add(path):
        contacts.add(study, contact_lists.read_file(path.read_bytes(), "given"), "test")
        contact_lists.read_pasted(
            path.read_bytes().decode(errors="replace").replace("\0", "").replace(",", "\t")
        )

    rows = [["email", "name"], ["ana@example.org", "Ana Muñoz"], ["ben@example.org", "Ben"]][first:]
    fuzz(30, as_csv(rows), spoilt_table(rows), undone(add))


@pytest.mark.parametrize("part", ["export", "map", "qsf"])
def test_qualtrics(fuzz, study, tmp_path, part):
    rows = surveys.table([surveys.ANA, surveys.BEN])
    places = [["question", "frame", "width", "height"], *([*one, 320, 180] for one in surveys.FRAMES.items())]
    export, mapping = surveys.write(tmp_path / "export", rows), surveys.write(tmp_path / "map", places)
    qsf = surveys.write_qsf(tmp_path / "qsf")
    survey = json.loads(qsf.read_text())

    def read(_):
        given = [(path, path.name) for path in (export, qsf, *([mapping] if part != "qsf" else []))]
        with files.sorted_out(given) as found:
            drafts.create(study, found)
        options = ("--map", mapping, "--qsf", qsf, "--experience", "Q1", "--device", "Q2")
        command("import_qualtrics", "small", export, *options)

    strategy = {"export": spoilt_table(rows), "map": spoilt_table(places), "qsf": spoilt_json(survey)}[part]
    fuzz(12, (tmp_path / part).read_bytes(), strategy, undone(read), part)


def test_baseline_files(fuzz, study, tmp_path, monkeypatch):
    """Signed again, or the checksum would stop every example at the door."""

    def signed(document):
        return (
            document | {"checksum": baseline.checksum(document)} if isinstance(document, dict) else document
        )

    add_readers(
        study, [(f"R{n}", ">1000", "desktop", {"polyp-one": [(160, 180)] * (n % 2)}) for n in range(3)]
    )
    valid = json.loads(publish(study, "test")[0].content)
    (tmp_path / "net.csv").write_text("frame,x,y\npolyp-one,160,180\n")
    # Drawing the page would take nearly all the time.
    monkeypatch.setattr("survey.standalone.verdict_page.write_page", lambda *_: None)

    def evaluate(path):
        with redirect_stdout(out := io.StringIO()), redirect_stderr(out):
            standalone.run("evaluate", [f"{tmp_path}/small", f"{tmp_path}/net.csv", f"--baseline={path}"])
        out.getvalue().encode()

    fuzz(15, valid, spoilt_json(valid).map(signed), evaluate)
    for place, value in [
        (("frames", 0, "pixels", 0), []),
        (("frames", 0, "lesions"), 5),
        (("unused_frames",), 0),
    ]:
        (tmp_path / "given").write_text(json.dumps(signed(replaced(valid, place, value))))
        with pytest.raises(InputError, match="is not"):
            evaluate(tmp_path / "given")


def test_a_nul_in_a_workbook(tmp_path):
    (tmp_path / "given").write_bytes(workbook([["frame"], ["a\0"]]))
    with pytest.raises(InputError, match="row 2 holds a NUL"):
        read_table(tmp_path / "given", ["frame"])


@pytest.mark.parametrize(("at", "value"), [(6, 255), (46, 0x83)], ids=["version", "name"])
def test_a_damaged_index_in_a_qualtrics_zip(tmp_path, at, value):
    data = bytearray(zipped({"é.csv": b"x"}))
    data[data.index(b"PK\1\2") + at] = value
    (tmp_path / "given").write_bytes(data)
    with pytest.raises(InputError), files.sorted_out([(tmp_path / "given", "given")]):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name themselves")
def test_a_file_name_that_is_not_utf_8(tmp_path):
    (tmp_path / "p\udcf3lipo.png").touch()
    with pytest.raises(InputError, match="not in UTF-8"):
        list(read_source(tmp_path))
