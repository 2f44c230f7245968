"""A model's masks that were padded or flipped."""

import numpy as np
import pytest
from PIL import Image

from scoring.ambiguity import Ambiguous
from scoring.files.dataset import read_dataset
from scoring.files.options import ReadOptions
from scoring.files.predictions import read_predictions
from scoring.rules.ground_truth import GroundTruth
from tests.support.drawn_truth import FRAMES, LESIONS, TRUTH, discs


@pytest.fixture
def read_maps(tmp_path):
    def read_maps(write, size=(320, 320), truth=TRUTH, **options):
        for frame, own in LESIONS.items():
            marked = discs([write(*centre) for centre in own], size, 8) > 0
            Image.fromarray((marked * np.linspace(180, 255, size[0])).astype(np.uint8)).save(
                tmp_path / f"{frame}.png"
            )
        return read_predictions(tmp_path, FRAMES, options=ReadOptions(**options), truth=truth)

    return read_maps


@pytest.mark.parametrize(
    ("write", "size", "message"),
    [
        (
            lambda x, y: (x / 1.5, y / 1.5 + 70),
            (320, 320),
            "both sides.* 320×320 for 480×270.* Undo the padding",
        ),
        (lambda x, y: (x / 1.5, y / 1.5), (320, 320), "padding below"),
        (lambda x, y: (x, (y + 105) * 270 / 480), (480, 270), "padding on both sides"),
        (lambda x, y: (x, 270 - y), (480, 270), "from the bottom"),
    ],
)
def test_padded_and_flipped_masks(read_maps, write, size, message):
    with pytest.raises(Ambiguous, match=message) as caught:
        read_maps(write, size)
    found = read_maps(write, size, **caught.value.choices[1].options)
    centres = np.array(sorted(centre for own in LESIONS.values() for centre in own))
    for xy in (found.xy, found.sweep[0][2]):
        assert np.array(sorted(xy.tolist())) == pytest.approx(centres, abs=1)


def test_masks_of_another_shape_get_a_note_of_their_own(read_maps):
    resized = " ".join(read_maps(lambda x, y: (x / 2, y / 2), (240, 135)).notes)
    stretched = " ".join(read_maps(lambda x, y: (x / 1.5, y * 320 / 270)).notes)
    padded = " ".join(read_maps(lambda x, y: (x / 1.5, y / 1.5 + 70), truth=None).notes)
    assert ["another shape" in notes for notes in (resized, stretched, padded)] == [False, True, True]
    assert ["padding" in notes for notes in (resized, stretched, padded)] == [False, False, True]


def test_a_poor_network_s_honest_stretch_goes_on(real_data):
    frames = read_dataset(real_data / "colon65")
    truth = GroundTruth(frames.frame_set, frames.labels)
    found = read_predictions(real_data / "linknet" / "colon65-maps", frames.sizes, sweep=False, truth=truth)
    assert not [note for note in found.notes if "padding" in note]
