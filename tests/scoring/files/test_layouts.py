"""Data sets and exports as they ship."""

import json
from pathlib import PurePath

import numpy as np
import pytest

from scoring.evaluation import model_counts
from scoring.files.dataset import read_dataset
from scoring.files.masks.class_names import read_class_names
from scoring.files.options import ReadOptions
from scoring.files.predictions import read_predictions
from scoring.files.sources import open_frames, read_source
from tests.support.layouts import LESION, labelme, lesions, notes, picture, refusal, write

RF, RF2 = (f"_jpg.rf.{digit * 32}" for digit in "12")
# Each has the frames, the masks, other images, the names that result, and a part of the notes.
LAYOUTS = {
    "PolypGen": (
        "data_C1/images_C1/a.jpg data_C6/images_C6/b.jpg sequenceData/positive/seq1/images_seq1/c.jpg",
        "data_C1/masks_C1/a_mask.jpg data_C6/masks_C6/b_mask.jpg sequenceData/positive/seq1/masks_seq1/c_mask.jpg",
        "data_C1/bbox_image_C1/a_mask_bbox.jpg data_C6/bbox_images_C6/b.jpg imagesAll_positive/a.jpg",
        "a b c",
        "overlays: 2 files",
    ),
    "PolypGen's sequences, renumbered": (
        "positive/seq1/images_seq1/0.jpg positive/seq2/images_seq2/0.jpg",
        "positive/seq1/masks_seq1/0_mask.jpg positive/seq2/masks_seq2/0_mask.jpg",
        "",
        "seq1/0 seq2/0",
        "give the cases: 2",
    ),
    "ETIS": ("ETIS/1.tif ETIS/11.tif", "Ground_Truth/p1.tif Ground_Truth/p11.tif", "", "1 11", ""),
    "CVAT": ("JPEGImages/a.png", "SegmentationClass/a.png", "SegmentationObject/a.png", "a", "--instances"),
    "CamVid": ("default/a.png val/b.png", "defaultannot/a.png valannot/b.png", "", "a b", ""),
    "Cityscapes": ("imgsFine/leftImg8bit/default/a.png", "gtFine/default/a.png", "", "a", ""),
    "MMSegmentation": ("img_dir/val/a.jpg", "ann_dir/val/a.png", "", "a", ""),
    "nnU-Net": ("imagesTr/a_0000.png", "labelsTr/a.png", "imagesTs/b_0000.png", "a", "no labelsTs"),
    "nnU-Net's test set": (
        "imagesTr/a_0000.png imagesTs/b_0000.png",
        "labelsTr/a.png labelsTs/b.png",
        "",
        "a b",
        "",
    ),
    "numbered like channels": (
        "imagesTr/a_0000.png imagesTr/a_0001.png",
        "labelsTr/a_0000.png labelsTr/a_0001.png",
        "",
        "a_0000 a_0001",
        "",
    ),
    "labelme": (
        "a_json/img.png b_1_json/img.png",
        "a_json/label.png b_1_json/label.png",
        "a_json/label_viz.png b_1_json/label_viz.png a.jpg b.1.jpg",
        "a b_1",
        "label_viz.png",
    ),
    "labelme in videos": (
        "v1/0/img.png v2/0/img.png",
        "v1/0/label.png v2/0/label.png",
        "v1/0/label_viz.png",
        "v1/0 v2/0",
        "give the cases: 2",
    ),
    "labelme2voc": (
        "JPEGImages/a.jpg",
        "SegmentationClassPNG/a.png",
        "SegmentationClassVisualization/a.jpg SegmentationObjectPNG/a.png SegmentationObjectVisualization/a.jpg",
        "a",
        "overlays: 2 files",
    ),
    "Roboflow": (
        f"train/a{RF}.jpg train/a{RF2}.jpg valid/b{RF}.jpg",
        f"train/a{RF}_mask.png train/a{RF2}_mask.png valid/b{RF}_mask.png",
        "",
        f"a{RF} a{RF2} b{RF}",
        "not independent",
    ),
    "SUN-SEG": (
        "SUN-SEG/Frame/case1_1/a.jpg SUN-SEG/Frame/case2/b.jpg",
        "SUN-SEG/GT/case1_1/a.png SUN-SEG/GT/case2/b.png",
        "SUN-SEG/Edge/case1_1/a.png SUN-SEG/Scribble/case2/b.png SUN-SEG/Polygon/case2/b.png",
        "a b",
        "3 files",
    ),
    "Kvasir-SEG beside another": (
        "Kvasir-SEG/images/a.jpg segmentation/images/b.jpg",
        "Kvasir-SEG/masks/a.jpg segmentation/masks/b.jpg",
        "",
        "a b",
        "",
    ),
    "CVC-ClinicDB": (
        "PNG/Original/1.png",
        "PNG/GroundTruth/1.png TIF/GroundTruth/1.tif",
        "TIF/Original/1.tif",
        "1",
        "another format: 2 files, such as TIF",
    ),
    "prefixes": (
        "image_1.jpg image_2.jpg",
        "mask_1.png mask_2.png",
        "image_1_overlay.jpg",
        "image_1 image_2",
        "overlay",
    ),
    "suffixes": ("a.jpg b_seg.jpg", "a_seg.png b_seg_mask.png", "", "a b_seg", ""),
    "a model's output inside": ("images/a.jpg", "masks/a.png", "pred/a.png", "a", "pred/a.png"),
    "frames with suspect names": (
        "images/a.jpg images/a_edge.jpg images/preview/b.jpg",
        "masks/a.png masks/a_edge.png masks/b.png",
        "",
        "a a_edge b",
        "",
    ),
    "box-shaped masks": ("images/a.jpg", "bbox_masks/a.png", "", "a", ""),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(tmp_path, layout):
    frames, masks, others, names, note = LAYOUTS[layout]
    read = list(read_source(write(tmp_path, f"{frames} {others}", masks), display=False))
    assert lesions(read) == dict.fromkeys(names.split(), 1)
    assert note in notes(read) if note else notes(read) == ""


def test_polypgen_negative_sequences_have_no_lesion_and_no_other_folder_is_taken_so(tmp_path):
    write(tmp_path, "positive/images/a.jpg negativeOnly/seq1_neg/b.jpg", "positive/masks/a.png")
    read = list(read_source(tmp_path))
    assert (lesions(read), "negative sequences" in notes(read)) == ({"a": 1, "b": 0}, True)
    assert "None of the 2 images in negative has a mask" in refusal(
        write(tmp_path, "negative/c.jpg negative/d.jpg")
    )


@pytest.mark.parametrize(
    ("frames", "masks", "message"),
    [
        (
            "images/a.jpg images/b.jpg drawn/a.jpg drawn/b.jpg",
            "masks/a.png masks/b.png",
            "If they are overlays",
        ),
        ("v1/0.jpg v2/0.jpg", "masks/0.png", 'could belong to "v1/0" or "v2/0"'),
        ("Frame/v1/0.jpg Frame/v2/0.jpg", "GT/v1/0.png GT/v3/0.png", "GT/v3/0.png has no frame"),
        ("1.jpg p1.jpg", "masks/p1.png", "The frame 1.jpg has no mask"),
        ("1.jpg 2.jpg", "masks/1.png masks/gt_2.png", "gt_2.png has no frame"),
        ("a.jpg", "masks/a_0000.png masks/a_0001.png", 'both masks of "a"'),
        ("jpg/a.jpg", "png/a.png", 'both the frame "a"'),
        ("a_json/img.png b_json/img.png", "a_json/label.png", "b_json/img.png has no mask"),
        ("imagesTr/a_0000.png imagesTr/a_0001.png", "labelsTr/a.png", "one of 2 channels"),
        ("imagesTr/a_0000.png imagesTr/a_0001.png imagesTr/a_0002.png", "labelsTr/a.png", "not 8-bit grey"),
        (f"{'v' * 250}1/00000.jpg v2/00000.jpg", "", "over 255 characters"),
    ],
)
def test_faults(tmp_path, frames, masks, message):
    assert message in refusal(write(tmp_path, frames, masks))


def test_kumc_numbers_its_videos_anew_in_each_split(tmp_path):
    box = "<bndbox><xmin>10</xmin><ymin>5</ymin><xmax>20</xmax><ymax>15</ymax></bndbox>"
    objects = {"val2019/*/1/1": 1, "test2019/*/1/1": 0, "test2019/*/2/1": 1, "train2019/*/1": 0}
    for path, count in objects.items():
        text = f"<annotation>{count * f'<object><name>adenomatous</name>{box}</object>'}</annotation>"
        write(
            tmp_path, path.replace("*", "Image") + ".jpg", **{path.replace("*", "Annotation") + ".xml": text}
        )
    assert {one.name: (len(one.truth.lesions), one.case) for one in read_source(tmp_path)} == {
        "test2019/1/1": (0, "test2019/1"),
        "test2019/2/1": (1, "test2019/2"),
        "train2019/1": (0, ""),
        "val2019/1/1": (1, "val2019/1"),
    }


def test_frames_may_lie_beside_their_shapes_in_a_folder_of_annotations(tmp_path):
    write(tmp_path, "annotations/a.jpg others/b.jpg", **{"annotations/a.json": labelme(*LESION)})
    assert "others/b.jpg has no annotation" in refusal(tmp_path)
    assert lesions(read_source(write(tmp_path, **{"frames.csv": "frame,lesions\nb,0"}))) == {"a": 1, "b": 0}


def test_pictures_that_cannot_be_read_are_named(tmp_path):
    write(tmp_path, "a.jpg", **{"b.HEIC": "?", "labelsTr/a.nii.gz": "?"})
    assert "b.HEIC is in a format that cannot be read" in (message := refusal(tmp_path))
    assert "labelsTr/a.nii.gz" in message


@pytest.mark.parametrize(("names", "order"), [(["B", "green", "R"], [2, 1, 0]), (None, [0, 1, 2])])
def test_nnunet_channels_become_one_picture(tmp_path, names, order):
    described = json.dumps({"channel_names": dict(enumerate(names))} if names else [])
    write(tmp_path, "", "labelsTr/a.png", **{"dataset.json": described})
    (tmp_path / "imagesTr").mkdir()
    for number, band in enumerate(order):
        picture("a").getchannel(band).save(tmp_path / f"imagesTr/a_{number:04}.png")
    with open_frames(tmp_path) as frames:
        assert np.array_equal(frames["a"].open(), picture("a"))
    assert ("taken as red, green and blue" in notes(read_source(tmp_path))) == (names is None)
    assert read_dataset(tmp_path).sizes == {"a": (60, 40)}


def test_instances_are_read_from_the_object_masks(tmp_path):
    write(tmp_path, "JPEGImages/a.png", "SegmentationClass/a.png")
    write(tmp_path, "", "SegmentationObject/a.png", (0, 0, 8, 8))
    for instances, area in ((None, 100), (True, 64)):
        (frame,) = read_source(tmp_path, options=ReadOptions(instances=instances))
        assert [lesion.area for lesion in frame.truth.lesions] == [area]


@pytest.mark.parametrize(
    ("file", "text", "names"),
    [
        (
            "labelmap.txt",
            "# label:color_rgb\nbackground:0,128,0::\nflat polyp:9,8,7::\n",
            {(0, 128, 0): "background", (9, 8, 7): "flat polyp"},
        ),
        (
            "label_colors.txt",
            "0 0 0 Void\r\n9 8 7 flat polyp\r\n",
            {0: "Void", (9, 8, 7): "flat polyp"},
        ),
        ("class_dict.csv", "class_names,r,g,b\npolyp,255,255,255\n", {255: "polyp"}),
        ("masks/_classes.csv", "Pixel Value, Class\n0, background\n1, polyp", {0: "background", 1: "polyp"}),
        ("class_names.txt", "_background_\npolyp\n", {0: "_background_", 1: "polyp"}),
        (
            "dataset.json",
            '{"labels": {"background": 0, "polyp": "1", "all": [1, 2]}}',
            {0: "background", 1: "polyp"},
        ),
        ("dataset.json", '{"labels": {"0": "background", "1": "polyp"}}', {0: "background", 1: "polyp"}),
        ("dataset.json", '{"labels": 7}', {}),
    ],
)
def test_lists_of_classes_are_read_and_raise_no_alarm(tmp_path, file, text, names):
    write(tmp_path, "images/a.jpg", "masks/a.png", None, **{file: text})
    assert read_class_names(tmp_path, [PurePath("masks/a.png")]) == names
    assert notes(read_source(tmp_path)) == ""


def test_no_value_is_chosen_where_each_labelme_folder_numbers_its_own(tmp_path):
    lists = {"a_json/label_names.txt": "_background_\npolyp", "b_json/label_names.txt": "_background_\ntool"}
    write(tmp_path, "a_json/img.png b_json/img.png", "a_json/label.png b_json/label.png", value=1, **lists)
    assert 'is "polyp" in a_json' in refusal(tmp_path, options=ReadOptions(labels=("1",)))


@pytest.mark.parametrize(
    "case", ["cvat-layout", "etis-p-prefix", "labelme-folders", "polypgen-layout", "same-names-in-subfolders"]
)
def test_the_drawn_samples(real_data, case):
    truth = read_dataset(real_data / "awkward" / case / "source")
    found = read_predictions(real_data / "awkward" / case / "points.csv", truth.sizes)
    counts = model_counts(truth.frame_set, truth.labels, found)
    assert (len(truth.frames), truth.frame_set.lesions.sum(), counts.tp.sum(), counts.fp.sum()) == (
        6,
        5,
        5,
        0,
    )
