"""A file of another kind is named, wherever it is refused. A damaged one is still called damaged."""

import subprocess
import sys
from functools import partial

import pytest

from scoring.errors import InputError
from scoring.files import kinds
from scoring.files.baseline import Baseline
from scoring.files.folders import list_files, open_folder
from scoring.files.images.opening import open_image
from scoring.files.tables import read_table
from tests.support.other_files import NOISE, OTHER_FILES, WORKBOOK, image, zip_of


def as_folder(path):
    with open_folder(path) as folder:
        return list_files(folder)


as_table = partial(read_table, required=["frame"])


def refusal(read, folder, content):
    (folder / "given").write_bytes(content)
    with pytest.raises(InputError) as refused:
        read(folder / "given")
    return str(refused.value)


@pytest.mark.parametrize("read", [as_folder, as_table, Baseline.read, open_image])
def test_each_kind_is_named(tmp_path, read):
    for words, content in OTHER_FILES:
        said = refusal(read, tmp_path, content)
        assert said.startswith(f"given is {words}")
        assert "damaged" not in said


@pytest.mark.parametrize(
    ("read", "content", "said"),
    [
        (as_folder, WORKBOOK, "an Excel workbook, not a folder or a zip. Give the folder"),
        (as_folder, b"frame,x,y\na,1,2\n", "a text table, such as CSV, not a folder or a zip"),
        (as_folder, OTHER_FILES[0][1], "an MP4 video, not a folder or a zip. To use it as a clip"),
        (as_table, zip_of("a.csv"), "a zip, not a table that can be read. Unpack it"),
        (as_table, b'[{"frame": "a", "x": 1}]', "a JSON file, not a table"),
        (Baseline.read, WORKBOOK, "an Excel workbook, not a Polypspot baseline file"),
    ],
)
def test_a_file_that_belongs_elsewhere_is_named(tmp_path, read, content, said):
    assert refusal(read, tmp_path, content).startswith(f"given is {said}")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "BMP", "WebP", "GIF", "PPM"])
def test_an_image_is_not_a_table(tmp_path, kind):
    assert refusal(as_table, tmp_path, image(kind)).startswith(f"given is a {kind} image, not a table")


@pytest.mark.parametrize(
    ("read", "content", "said"),
    [
        (as_folder, zip_of("a.png")[:-30], "is damaged"),
        (as_folder, NOISE, "is damaged"),
        (as_folder, bytes(1000), "is damaged"),
        (as_table, WORKBOOK[:-300], "is damaged"),
        (Baseline.read, b'{\n"format": "polypspot-baseline",\n"frames": [1,', "is cut short"),
    ],
)
def test_damage_is_still_damage(tmp_path, read, content, said):
    assert said in refusal(read, tmp_path, content)


@pytest.mark.parametrize("cell", ["BMI", "P1", "MZ", "(n)", "<200", "[id]", "ID3", "GIF89a", "PK", "{a}"])
def test_a_table_that_starts_like_a_signature_keeps_its_own_message(tmp_path, cell):
    assert "lacks a column" in refusal(as_table, tmp_path, f"{cell},x\n1,2\n".encode())


def test_a_zip_that_holds_such_files_is_still_a_zip(tmp_path):
    (tmp_path / "a.zip").write_bytes(zip_of("s/a.png", "s/data.pkl", "s/a.npy", "s/old/word/document.xml"))
    assert len(as_folder(tmp_path / "a.zip")) == 4


def test_a_folder_of_other_files_is_described(tmp_path):
    files = {"a.mp4": OTHER_FILES[0][1], "b.mp4": b"", "frames.xlsx": WORKBOOK, "more.zip": zip_of("a.png")}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    listed = [file.relative_to(tmp_path) for file in list_files(tmp_path)]
    assert kinds.other_kinds_in(tmp_path, listed, kinds.FOLDER) == [
        f"a.mp4 is an MP4 video. {kinds.AS_CLIP}",
        "more.zip is a zip. Unpack it, and give what it holds.",
    ]


def test_frames_left_in_icloud_are_not_passed_over(tmp_path):
    said = refusal(as_folder, tmp_path, zip_of("s/a.png", "s/.b.png.icloud", "s/.paper.pdf.icloud"))
    assert "iCloud" in said
    assert said.endswith(":\n- s/b.png")


def test_sound_files_load_no_library_of_signatures_or_codecs(tmp_path):
    (tmp_path / "a.zip").write_bytes(zip_of("frames.csv"))
    (tmp_path / "a.tif").write_bytes(image("TIFF"))
    program = """
import sys, pathlib
from scoring.files import folders
from scoring.files.images import opening as images
from scoring.files import tables
images.open_image(pathlib.Path(sys.argv[1], "a.tif"))
with folders.open_folder(pathlib.Path(sys.argv[1], "a.zip")) as folder:
    tables.read_table(folder / "frames.csv", ["content"])
assert not {"puremagic", "tifffile", "imagecodecs"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True)
