import json
import shutil
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.files import documents
from scoring.files.predictions import read_predictions

FRAMES = {"a": (600, 400), "b": (600, 400)}
A = {"id": 1, "file_name": "val\\A.jpg", "width": 300, "height": 100}
B = {"id": 0, "file_name": "b.jpg", "width": 600, "height": 400}
BOX = {"image_id": 1, "bbox": [20, 10, 20, 10], "score": 0.5}
TRUTH = {"images": [A, B], "annotations": [{"image_id": 0, "bbox": [5, 5, 5, 5]}]}


def write(path, document):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def points(path, frames=FRAMES, **options):
    found = read_predictions(path, frames, **options)
    return list(zip(found.frame.tolist(), *found.xy.T.tolist(), strict=True))


def test_boxes_are_scaled_and_cut(tmp_path):
    boxes = [BOX, BOX | {"image_id": "0"}, BOX | {"score": 0.49}]
    file = write(tmp_path / "DATASET.JSON", {"images": [A, B], "annotations": boxes})
    assert points(file) == [(0, 60, 60), (1, 30, 15)]


def test_results_may_name_their_frames(tmp_path):
    assert points(write(tmp_path / "r.json", [BOX | {"image_id": "b.png"}])) == [(1, 30, 15)]
    assert points(write(tmp_path / "r.json", [BOX]), {"001": (60, 40), "002": (60, 40)}) == [(0, 30, 15)]
    assert points(write(tmp_path / "r.json", [])) == []


def test_ids_are_looked_up_beside_the_results(tmp_path):
    results = write(tmp_path / "run" / "results.json", [BOX])
    write(tmp_path / "run" / "val.json", TRUTH)
    write(tmp_path / "run" / "train.json", {"images": [A | {"file_name": "other.jpg"}]})
    shutil.make_archive(tmp_path / "run", "zip", tmp_path / "run")
    assert points(results) == points(results.parent) == points(tmp_path / "run.zip") == [(0, 60, 60)]
    with pytest.raises(InputError, match="nothing says which frames"):
        points(results, name="an upload.json")
    write(tmp_path / "run" / "test.json", {"images": [B | {"id": 1}]})
    with pytest.raises(InputError, match=r"test\.json and val\.json disagree"):
        points(results)


def test_the_truth_is_never_picked_as_the_predictions(tmp_path):
    write(tmp_path / "val.json", TRUTH)
    write(tmp_path / "results.json", {"predictions": [BOX]})
    with pytest.raises(InputError, match="several files"):
        points(tmp_path)
    assert "not the truth" in read_predictions(tmp_path / "val.json", FRAMES).notes[0]


@pytest.mark.parametrize(
    ("images", "box", "message"),
    [
        ([], BOX, "nothing says which frames"),
        ([], BOX | {"image_id": "c"}, 'box 1: there is no frame "c"'),
        ([B], BOX, 'image_id "1" is not in "images"'),
        ([B, A | {"file_name": "c.jpg"}], BOX, 'there is no frame "c.jpg"'),
        ([A, B | {"id": 1}], BOX, "image 2 repeats the id"),
        ([A, B | {"file_name": "train/a.jpg"}], BOX, 'are both "a"'),
        ([A | {"width": 400, "height": 600}], BOX, "400×600"),
        ([A], BOX | {"bbox": [1, 2, 3]}, "four numbers"),
        ([A], BOX | {"bbox": [0.1, 0.2, 0.3, 0.3]}, "normalised"),
        ([A], BOX | {"score": float("nan")}, '"score" is NaN'),
    ],
)
def test_files_that_would_be_misread_are_refused(tmp_path, images, box, message):
    with pytest.raises(InputError, match=message):
        points(write(tmp_path / "r.json", {"images": images, "annotations": [box]}))


@pytest.mark.parametrize("data", [b"", b"[{", b"[" * 100_000, b'["\xff"]', b"{}", b"7", b"PK\x03\x04"])
def test_broken_files_are_named(tmp_path, data):
    (tmp_path / "r.json").write_bytes(data)
    with pytest.raises(InputError, match=r"r\.json"):
        points(tmp_path / "r.json")


def test_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MAX_JSON_BYTES", 10)
    with pytest.raises(InputError, match="is over"):
        points(write(tmp_path / "r.json", [BOX]))


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)


@pytest.mark.parametrize("key", [*A, *BOX])
@given(value=SCALARS | st.lists(SCALARS, max_size=4) | st.lists(st.floats(), min_size=4, max_size=4))
def test_any_value_gives_points_on_the_frame_or_a_message(tmp_path_factory, key, value):
    document = {"images": [A | {key: value}], "annotations": [BOX | {key: value}]}
    with suppress(InputError):
        for _, x, y in points(write(tmp_path_factory.getbasetemp() / "any" / "r.json", document)):
            assert 0 <= x < 600 and 0 <= y < 400


def test_the_endocv_sample(real_data):
    file = real_data / "coco" / "train_pred_coco.json"
    images = json.loads(file.read_text())["images"]
    frames = {image["file_name"][:-4]: (image["width"], image["height"]) for image in images}
    assert points(file, frames, threshold=0.99) == [(0, 282.5, 184.5), (1, 259, 400.5), (2, 278, 278)]
