from pathlib import PurePath

import pytest

from scoring.files.layouts.pairing import pair_files


def pair(*files):
    return pair_files([PurePath(file) for file in files])


@pytest.mark.parametrize(
    "files",
    [
        ("images/a.jpg", "masks/a.jpg", "README.txt"),
        ("polyps/a.tif", "masks/a_Corrected.tif", "void/a_Void.tif"),
        ("Original/a.png", "Ground Truth/A.TIF"),
        ("train/train/a.jpeg", "train_gt/train_gt/a.jpeg"),
        ("data_C1/images_C1/a.jpg", "data_C1/masks_C1/a_mask.jpg"),
        ("a.JPG", "a_MASK.png"),
        ("a.jpg", "masks/a.jpg.png"),
        ("frames and masks/a.jpg", "frames and masks/a_mask.png"),
        ("my masks/images/a.jpg", "my masks/masks/a.png"),
        ("a_corrected.jpg", "a_corrected_mask.png"),
        ("images/Muñoz.jpg", "masks/Mun\u0303oz.png"),
    ],
)
def test_layouts(files):
    pairing = pair(*files)
    name = PurePath(files[0]).stem
    assert pairing.problems == []
    assert (pairing.frames, pairing.masks.by_frame) == (
        {name: PurePath(files[0])},
        {name: PurePath(files[1])},
    )


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (("images/a.jpg", "frames/A.png"), 'both the frame "a"'),
        (("a.jpg", "masks/a.png", "masks/a_mask.png"), 'both masks of "a"'),
        (("polyp1.jpg", "polyp_1_mask.png"), 'Did you mean "polyp1"?'),
    ],
)
def test_faults(files, message):
    (problem,) = pair(*files).problems
    assert message in problem
