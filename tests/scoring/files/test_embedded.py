import base64
import io
import json

import numpy as np

from scoring.files.sources import open_frames, read_source
from tests.support.layouts import LESION, labelme, lesions, picture, refusal, write


def embedding(name):
    picture(name).save(file := io.BytesIO(), "PNG")
    return json.dumps(
        json.loads(labelme(*LESION)) | {"imageData": base64.b64encode(file.getvalue()).decode()}
    )


def test_labelme_files_alone_give_their_pictures_as_frames(tmp_path):
    texts = {"a.json": embedding("a"), "more/b.v2.json": embedding("b"), "frames.csv": "frame,case\na,P1\n"}
    frames = list(read_source(write(tmp_path, **texts)))
    assert lesions(frames) == {"a": 1, "b.v2": 1} and frames[0].case == "P1"
    with open_frames(tmp_path) as pictures:
        assert np.array_equal(pictures["b.v2"].open(), picture("b"))
    assert not list(tmp_path.rglob("*.png"))


def test_a_file_without_its_picture_is_named(tmp_path):
    write(tmp_path, **{"a.json": embedding("a"), "b.json": labelme(*LESION)})
    assert 'b.json has no picture in its "imageData"' in refusal(tmp_path)
