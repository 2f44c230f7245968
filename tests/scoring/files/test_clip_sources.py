"""Reading clips and their truth."""

import shutil
from dataclasses import replace

import pytest

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files.clips.checking import check_clips
from scoring.files.options import ReadOptions
from scoring.files.stimuli import has_clips, read_stimuli
from tests.support.clip_sources import LEFT, LENGTH, RIGHT, images, masks, video, voc
from tests.support.layouts import notes, write

HEADER = "clip,video_frame,lesion,xmin,ymin,xmax,ymax\n"


def found(folder, **options):
    """Each clip's identities, and its lesions' spans."""
    return {
        clip.name: clip.tracks and (clip.identities, [lesion.spans for lesion in clip.tracks.lesions()])
        for clip in check_clips(folder, "source", ReadOptions(**options))
    }


def refusal(folder, **options):
    with pytest.raises(InputError) as caught:
        found(folder, **options)
    return str(caught.value)


def test_a_zip_of_videos_and_folders(tmp_path):
    source = tmp_path / "frames and masks"
    video(source, "clips/polyp-edge.mp4")
    masks(source, "masks/Polyp-Edge/{:04}.png", (LEFT, 2, 10), ((30, 2, 33, 5), 0, 4), numbers=range(LENGTH))
    images(source, "clips/image-2/{}.jpg")
    masks(source, "masks/image-2/{}_mask.jpg", (LEFT, 1, 1), (RIGHT, 9, 11), numbers=range(LENGTH))
    shutil.copy(video(source, "clips/clear.mkv"), source / "clips/copy.mkv")
    table = "Clip;FPS;lesions;case;site\npolyp-edge.mp4;;;A;x\nimage-2;23,976;;B;y\nclear;50;0;C;\ncopy;;0;C;"
    write(source, "poster.jpg", **{"clips.csv": table})
    packed = tmp_path / shutil.make_archive(tmp_path / "all", "zip", tmp_path, source.name)
    clear, _, folder, edge = read = list(read_stimuli(packed))
    assert [(one.name, one.case, one.tracks.count) for one in read] == [
        *(("clear", "C", 0), ("copy", "C", 0), ("image-2", "B", 1), ("polyp-edge", "A", 1))
    ]
    assert (folder.timing.fps, clear.timing.fps) == pytest.approx((23.976, 10), 1e-3)
    assert (folder.tracks.lesions()[0].spans, folder.metadata) == ([[1, 1], [9, 11]], {"site": "y"})
    assert (edge.tracks.lesions()[0].spans, edge.identities) == ([[2, 10]], "single")
    for said in (
        "poster.jpg",
        "its own rate, which is 10",
        "copy.mkv is the same as",
        "dropped from 5 files",
    ):
        assert said in notes(read)


def test_a_lesion_that_slides_into_view_is_no_speck(tmp_path):
    video(tmp_path, "clips/one.mp4")
    masks(tmp_path, "masks/one/{}.png", ((2, 5, 4, 17), 1, 1), (LEFT, 2, 10), ((40, 20, 42, 22), 11, 11))
    [clip] = check_clips(tmp_path, "source", ReadOptions())
    assert clip.warnings == ["Specks under 50 px were dropped from masks/one/12.png."]


def test_every_fault_is_named_at_once(tmp_path):
    for name in ("short", "gap", "turned", "none", "twice", "counted"):
        video(tmp_path, f"clips/{name}.mp4")
    masks(tmp_path, "masks/short/{}.png", numbers=range(11))
    masks(tmp_path, "masks/gap/{}.png", numbers=[*range(6), *range(7, 13)])
    masks(tmp_path, "masks/turned/{}.png", size=(40, 60))
    masks(tmp_path, "masks/counted/{}.png", (LEFT, 0, 3))
    masks(tmp_path, "masks/nome/{}.png")
    for name in ("shifted", "unrated", "twice"):
        images(tmp_path, f"clips/{name}/{{}}.jpg")
    masks(tmp_path, "masks/shifted/{}.png", numbers=range(2, 14))
    write(tmp_path, **{"clips/broken.mp4": "?", "clips.csv": "clip,fps,lesions\nshifted,5,\ncounted,,0"})
    said = refusal(tmp_path)
    for fault in (
        '"short" has 12 video frames, but masks/short holds 11 masks',
        "the numbers jump from 5.png to 7.png",
        '"turned" is 60×40, but some of its masks are 40×60',
        "on their side",
        'The clip "none" has no truth',
        "The masks in masks/nome belong to no clip",
        'Did you mean "none"?',
        'are both the clip "twice"',
        'Give "fps" in clips.csv for "unrated"',
        "no mask for clips/shifted/1.jpg, and there is no video frame for masks/shifted/13.png",
        '"lesions" is 0, but masks/counted gives "counted" 1',
        "- clips/broken.mp4",
    ):
        assert fault in said


def test_clips_without_any_truth_come_bare(tmp_path):
    alone = video(tmp_path, "a.mp4")
    video(tmp_path, "b.mp4")
    assert found(write(tmp_path, **{"clips.csv": "clip,lesions\nb,0"})) == {"a": None, "b": ("single", [])}
    assert [(one.name, one.tracks) for one in read_stimuli(alone)] == [("a", None)]
    with pytest.raises(InputError, match='"a" has no truth'):
        check_clips(tmp_path, "source", require_truth=True)
    assert "may mark lesions" in refusal(write(tmp_path, **{"masks/a.npy": "?"}))


def test_one_video_beside_its_masks(tmp_path):
    video(tmp_path, "take.mov")
    masks(tmp_path, "masks/{}.png", (LEFT, 2, 3))
    assert (has_clips(tmp_path), found(tmp_path)) == (True, {"take": ("single", [[[2, 3]]])})


def test_missing_pictures_are_asked_about(tmp_path):
    images(tmp_path, "clips/even/{}.jpg", [0, 33, 67, 100])
    assert found(tmp_path, fps=30) == {"even": None}
    images(tmp_path, "clips/a/{}.jpg", [1, 2, 10])
    assert "jump from 2.jpg to 10.jpg" in refusal(tmp_path, fps=30)
    assert "a" in found(tmp_path, fps=30, as_given=True)


AT_ONCE, IN_TURN = [(LEFT, 0, 5), (RIGHT, 3, 8)], [(LEFT, 0, 2), (RIGHT, 6, 8)]
SWAPPED = [(LEFT, 0, 2, 1), (RIGHT, 0, 2, 2), (LEFT, 3, 5, 2), (RIGHT, 3, 8, 1)]


@pytest.mark.parametrize(
    ("lesions", "said", "how", "expected"),
    [
        (IN_TURN, "", "", ("single", [[[0, 2], [6, 8]]])),
        (IN_TURN, 2, "", ("linked", [[[0, 2]], [[6, 8]]])),
        (AT_ONCE, "", "", ("linked", [[[0, 5]], [[3, 8]]])),
        (AT_ONCE, 1, "", ("given", [[[0, 8]]])),
        ([*AT_ONCE, ((2, 20, 14, 32), 6, 7)], 2, "", ("linked", [[[0, 7]], [[3, 8]]])),
        ([(LEFT, 0, 2, 7), (LEFT, 6, 8, 3)], "", "", ("linked", [[[6, 8]], [[0, 2]]])),
        ([(LEFT, 0, 2, 7), (LEFT, 6, 8, 3)], "", "instances", ("given", [[[6, 8]], [[0, 2]]])),
        (SWAPPED, "", "instances", ("linked", [[[0, 5]], [[0, 8]]])),
        (
            [(LEFT, 0, 2, 2), (RIGHT, 0, 3, 2), (LEFT, 6, 8, 1)],
            2,
            "numbered",
            ("given", [[[6, 8]], [[0, 3]]]),
        ),
    ],
)
def test_identities(tmp_path, lesions, said, how, expected):
    images(tmp_path, "clips/a/{}.jpg")
    masks(tmp_path, "masks/a/{}.png", *lesions, numbered=how == "numbered")
    write(tmp_path, **{"clips.csv": f"clip,fps,lesions\na,5,{said}"})
    assert found(tmp_path, instances=how == "instances" or None) == {"a": expected}


def test_mask_values_are_decided_over_all_the_clips(tmp_path):
    for name in "ab":
        video(tmp_path, f"clips/{name}.mp4")
    masks(tmp_path, "masks/a/{}.png", (LEFT, 2, 4, 1), (RIGHT, 0, 11, 2))
    masks(tmp_path, "masks/b/{}.png", (RIGHT, 0, 11, 2))
    assert found(tmp_path, labels=("1",)) == {"a": ("single", [[[2, 4]]]), "b": ("single", [])}
    with pytest.raises(Ambiguous) as asked:
        found(tmp_path, ask=True)
    preview = asked.value.choices[0].previews[0]
    assert (preview.frame, preview.jpeg[:2]) == ("a, video frame 2", b"\xff\xd8")


def test_a_table_of_boxes(tmp_path):
    for name in "abcd":
        video(tmp_path, f"clips/{name}.mp4")
    rows = "a,3,10,2,5,14,17 a,3,10,2,5,14,17 a,4,10,0,0,7,7 a,9,2,0,0,10,10 a,9,2,5,0,15,10 b,,,,,,"
    more = "c,0,polyp,2,5,14,17 c,0,polyp,40,20,55,35 d,11,,50,30,61,41"
    write(tmp_path, **{"boxes.csv": HEADER + "\n".join([*rows.split(), *more.split()])})
    assert found(tmp_path) == {
        "a": ("given", [[[9, 9]], [[3, 3]]]),
        "b": ("given", []),
        "c": ("linked", [[[0, 0]], [[0, 0]]]),
        "d": ("single", [[[11, 11]]]),
    }
    assert [lesion.area for lesion in check_clips(tmp_path, "")[0].tracks.lesions()] == [150, 144]


def test_misread_boxes(tmp_path):
    video(tmp_path, "a.mp4")
    for rows, said in {
        "a,1,1,2,5,14,17 a,12,1,2,5,14,17": "seem to count from 1",
        "a,1,1,2,5,14,17 a,5,1,2,5,14,17": "may count from 1",
        "a,0.3,1,2,5,14,17": "look like seconds",
        "a,0,1,2,5,14,17 a,20,1,2,5,14,17": "row 3: video_frame is 20, but those of a are the whole numbers 0 to 11",
        "a,0,1,0.1,0.1,0.5,0.5": "look normalised",
        "a,0,1,30,20,10,10": "the box is -20 wide",
        "a,0,1,70,5,90,17": "lies off its frame",
        "a,0,1,2,5,14,17 a,1,,2,5,14,17": "row 3 has no id",
        "a,0,1,2,5,,17": "a box needs",
        "z,0,1,2,5,14,17": 'there is no clip "z"',
    }.items():
        assert said in refusal(write(tmp_path, **{"boxes.csv": HEADER + "\n".join(rows.split())}))


def sun_seg(folder):
    name = "case_M_20181003094031_0U62363100354631_1_001_002-1_a1_ayy_image{:04}"
    for case in ("case1_1", "case1_3"):
        images(folder, f"SUN-SEG/TrainDataset/Frame/{case}/{name}.jpg")
        masks(folder, f"SUN-SEG/TrainDataset/GT/{case}/{name}.png", (LEFT, 2, 9))
        masks(folder, f"SUN-SEG/TrainDataset/Edge/{case}/{name}.png", (RIGHT, 0, 11))
    write(folder, **{"SUN-SEG/TrainDataset/Detection/bbox_annotation.json": "{}"})
    return {case: ("case1", ("single", [[[2, 9]]])) for case in ("case1_1", "case1_3")}


def polypgen(folder):
    images(folder, "sequenceData/positive/seq2/images_seq2/seq2_C6_{}.jpg")
    masks(folder, "sequenceData/positive/seq2/masks_seq2/seq2_C6_{}_mask.jpg", (LEFT, 2, 9))
    images(folder, "sequenceData/positive/seq2/bbox_image_seq2/seq2_C6_{}_mask_bbox.jpg")
    images(folder, "sequenceData/negativeOnly/seq1_neg/C6_{}.jpg")
    write(folder, **{"sequenceData/positive/seq2/bbox_seq2/seq2_C6_1.txt": "polyp 2 5 14 17"})
    return {"seq1_neg": ("seq1_neg", ("single", [])), "seq2": ("seq2", ("single", [[[2, 9]]]))}


def real_colon(folder):
    for name in ("001-001", "001-002"):
        images(folder, f"{name}_frames/{name}_{{}}.jpg", range(995, 1007))
        for at in range(LENGTH):
            objects = [(f"{name}_{1 + (at > 5)}", LEFT)] * (2 <= at <= 9)
            write(folder, **{f"{name}_annotations/{name}_{995 + at}.xml": voc(*objects)})
    return {name: (name, ("given", [[[2, 5]], [[6, 9]]])) for name in ("001-001", "001-002")}


def ldpolypvideo(folder):
    for name, boxes in (("1", "1\n2 5 14 17"), ("2", "2\n2 5 14 17\n40 20 55 35")):
        images(folder, f"TrainValid/Images/{name}/{{:04}}.jpg")
        for at in range(LENGTH):
            write(folder, **{f"TrainValid/Annotations/{name}/{at + 1:04}.txt": boxes if at > 7 else "0\n"})
    return {"1": ("1", ("single", [[[8, 11]]])), "2": ("2", ("linked", [[[8, 11]], [[8, 11]]]))}


def kumc(folder):
    expected = {}
    for name, first in (("test2019/1", 3), ("test2019/2", 4), ("val2019/1", 10)):
        split, number = name.split("/")
        images(folder, f"PolypsSet/{split}/Image/{number}/{{}}.jpg")
        for at in range(LENGTH):
            text = voc(*[("", LEFT)] * (at >= first))
            write(folder, **{f"PolypsSet/{split}/Annotation/{number}/{at + 1}.xml": text})
        expected[name] = name, ("single", [[[first, 11]]])
    return expected


@pytest.mark.parametrize("layout", [sun_seg, polypgen, real_colon, ldpolypvideo, kumc])
def test_public_layouts_are_clips_once_they_have_a_rate(tmp_path, layout):
    expected, options = layout(tmp_path), ReadOptions(fps=25)
    assert (has_clips(tmp_path), has_clips(tmp_path, options)) == (False, True)
    cases = {clip.name: clip.detail.case for clip in check_clips(tmp_path, "source", options)}
    assert {name: (cases[name], own) for name, own in found(tmp_path, fps=25).items()} == expected


def test_annotations_for_each_frame_of_a_video(tmp_path):
    video(tmp_path, "videos/a.mp4")
    files = {f"annotations/a/frame_{at:06}.xml": voc(*[("7", LEFT)] * (at > 8)) for at in range(LENGTH)}
    assert found(write(tmp_path, **files)) == {"a": ("given", [[[9, 11]]])}
    (tmp_path / "annotations/a/frame_000011.xml").unlink()
    assert "12 video frames, but annotations/a holds 11 annotations" in refusal(tmp_path)


def test_only_long_sequences_are_asked_about(tmp_path):
    asking = ReadOptions(ask=True)
    images(tmp_path / "stills", "our_annotations/images/{}.jpg", range(25))
    video(tmp_path / "stills", "our_annotations/videos/procedure.mp4")
    images(tmp_path / "few", "Frame/video1/{}.jpg")
    images(tmp_path / "many", "Frame/video1/{}.jpg", range(25))
    # A set of still frames whose own folder happens to be called so.
    images(tmp_path / "zipped", "clips/images/{}.jpg", range(3))
    assert not any(has_clips(tmp_path / name, asking) for name in ("stills", "few", "zipped"))
    with pytest.raises(Ambiguous) as asked:
        has_clips(tmp_path / "many", asking)
    answers = [has_clips(tmp_path / "many", replace(asking, **one.options)) for one in asked.value.choices]
    assert answers == [False, True, True, True, True]
    images(tmp_path / "named", "clips/a/{}.jpg")
    with pytest.raises(Ambiguous, match="give --fps"):
        has_clips(tmp_path / "named")


def test_the_public_clips(real_data):
    sequences = found(real_data / "clinicdb-clips")
    assert sequences.pop("sequence-27")[0] == "linked"
    assert [(identities, len(spans)) for identities, spans in sequences.values()] == [("single", 1)] * 5
