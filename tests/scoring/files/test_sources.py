import io
import shutil
import tempfile

import numpy as np
import pytest
from PIL import Image

from scoring.errors import InputError
from scoring.files.masks.true_masks import read_mask
from scoring.files.sources import read_source

LESION = (10, 5, 20, 15)


def save(path, image, orientation=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    exif = Image.Exif()
    exif[274] = orientation
    image.save(path, exif=exif)


def frame(folder, name, size=(60, 40), orientation=1, shade=None):
    colour = (200, shade or sum(name.encode()) % 256, 90)
    save(folder / "images" / f"{name}.png", Image.new("RGB", size, colour), orientation)


def mask(folder, name, *boxes, size=(60, 40), orientation=1):
    image = Image.new("L", size)
    for box in boxes:
        image.paste(255, box)
    save(folder / "masks" / f"{name}.png", image, orientation)


def refusal(path):
    with pytest.raises(InputError) as caught:
        list(read_source(path))
    return str(caught.value)


@pytest.fixture
def study(tmp_path):
    folder = tmp_path / "study"
    for name, boxes in {"b": [], "a": [LESION]}.items():
        frame(folder, name)
        mask(folder, name, *boxes)
    return folder


def test_frames_come_in_order_with_their_details(study):
    frame(study, "c")
    (study / "Frames.TSV").write_text(
        "Frame\tCase\tModality\tLesions\tParis\nA.png\tp1\tnbi\t1\tIs\nb\tp1\tNBI\t\t\nc\tNA\t\t0\t\n"
    )
    steps = []
    a, b, c = read_source(study, progress=lambda *step: steps.append(step))
    assert steps == [(done, 5) for done in range(1, 6)]
    assert (a.name, a.width, a.height, a.case) == ("a", 60, 40, "p1")
    assert a.metadata == {"paris": "Is", "lesions": "1"}
    assert (a.modality, b.modality, c.modality, c.case) == ("NBI", "NBI", "", "")
    assert [(lesion.x, lesion.y) for lesion in a.truth.lesions] == [(15, 10)]
    assert (b.truth.lesions, c.truth.lesions, c.truth.labels.shape) == ((), (), (40, 60))
    assert Image.open(io.BytesIO(a.jpeg)).size == (60, 40)


def test_a_zip_is_the_same_study(study, tmp_path):
    packed = tmp_path / shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "study")
    read = [(one.name, len(one.truth.lesions), one.jpeg) for one in read_source(packed, display=False)]
    assert read == [("a", 1, b""), ("b", 0, b"")]


def test_every_fault_is_in_one_message(study, tmp_path):
    for name in ("polyp_7]", "small", "broken"):
        frame(study, name)
    mask(study, "polyp_7")
    mask(study, "small", size=(30, 20))
    (study / "masks" / "broken.png").write_bytes(b"\x89PNG")
    (study / "frames.csv").write_text("frame,lesions,case\na,2\nb\nB\nsmal\n,0\nbroken,-1\nsmall,,#N/A\n")
    message = refusal(tmp_path / shutil.make_archive(tmp_path / "packed", "zip", study))
    for part in (
        "images/polyp_7].png has no mask",
        "If masks/polyp_7.png is its mask",
        "masks/polyp_7.png has no frame",
        "60×40 and 30×20",
        "masks/broken.png is damaged",
        'row 2: "lesions" is 2, but masks/a.png holds 1',
        'row 4 repeats the frame "b"',
        'Did you mean "small"?',
        "row 6 names no frame",
        'row 7: "lesions" is -1',
        'row 8: "case" is the error #N/A',
    ):
        assert part in message
    assert tempfile.gettempdir() not in message


def test_unusable_tables_and_empty_sources_are_refused(study):
    (study / "frames.csv").write_text("name\na\n")
    assert 'no column "frame"' in refusal(study)
    (study / "frames.tsv").write_text("frame\na\n")
    assert "frames.csv and frames.tsv" in refusal(study)
    shutil.rmtree(study / "images")
    (study / "masks" / "a.png").unlink()
    (study / "masks" / "b.png").unlink()
    assert "study holds no frames" in refusal(study)


@pytest.mark.parametrize(
    ("size", "orientation", "centre"), [((40, 60), 1, (15, 10)), ((60, 40), 6, (30, 15))], ids=str
)
def test_a_rotated_frame_keeps_its_mask_on_the_lesion(tmp_path, size, orientation, centre):
    frame(tmp_path, "a", orientation=6)
    mask(tmp_path, "a", LESION, size=size, orientation=orientation)
    (read,) = read_source(tmp_path)
    assert (read.width, read.height) == (40, 60)
    assert (read.truth.lesions[0].x, read.truth.lesions[0].y) == centre


@pytest.mark.parametrize(("size", "orientation"), [((60, 40), 6), ((60, 40), 3), ((40, 40), 8)], ids=str)
def test_a_mask_that_could_lie_either_way_is_refused(tmp_path, size, orientation):
    frame(tmp_path, "a", size, orientation)
    mask(tmp_path, "a", LESION, size=size)
    assert "EXIF rotation" in refusal(tmp_path)


def test_specks_and_twins_are_warned_of(study):
    frame(study, "a", shade=7)
    frame(study, "b", shade=7)
    mask(study, "b", (2, 2, 4, 4))
    a, b = read_source(study)
    assert a.warnings == []
    assert b.warnings == [
        "masks/b.png: 1 speck was dropped for being under 50 px: 4 px at (3, 3).",
        "masks/b.png holds only specks, so its frame counts as having no lesion.",
        "images/b.png has the same pixels as images/a.png, so readers will see it twice.",
    ]


@pytest.mark.parametrize(
    ("file", "content", "warning"),
    [
        ("frames (1).csv", "frame,case\na,p\nb,p\n", "was not read"),
        ("frames.csv", "frame,Patient\na,p\nb,p\n", 'To use it as "case"'),
        ("frames.csv", "frame,case\na,p\n", "no case for 1 of 2 frames"),
        ("frames.csv", "frame,case\na,p\nb,P\n", "count as two cases"),
    ],
)
def test_cases_are_not_lost_silently(study, file, content, warning):
    (study / file).write_text(content)
    (given,) = [text for one in read_source(study) for text in one.warnings]
    assert warning in given


def test_one_mask_can_be_replaced(study):
    mask(study, "a", LESION, (50, 30, 51, 31))
    warnings = []
    truth = read_mask(study / "masks" / "a.png", (60, 40), warnings=warnings)
    assert (np.count_nonzero(truth.labels), len(warnings)) == (100, 1)
    with pytest.raises(InputError, match=r"new\.png is 60×40, but its frame is 40×60"):
        read_mask(study / "masks" / "a.png", (40, 60), "new.png")


@pytest.mark.parametrize(
    ("folder", "expected"),
    [("colon65", (65, 19, 21)), ("kvasir100", (100, 100, 120)), ("bkai8", (8, 8, 9))],
)
def test_public_datasets_give_their_known_answers(real_data, folder, expected):
    counts = [len(one.truth.lesions) for one in read_source(real_data / folder, display=False)]
    assert (len(counts), np.count_nonzero(counts), sum(counts)) == expected


def test_the_odd_polypgen_name_gets_its_near_match(real_data):
    message = refusal(real_data / "polypgen-odd")
    assert "00489].jpg has no mask" in message
    assert "If masks/C3_EndoCV2021_00489_mask.jpg is its mask" in message
