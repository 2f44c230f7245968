"""A clip's truth as borders, as stretches to regroup, and as drawn on key frames."""

from dataclasses import replace
from shutil import copytree

import numpy as np
import pytest

from scoring.files.clips.checking import check_clips
from scoring.files.options import ReadOptions
from scoring.rules.clips.borders import loops, outlines
from scoring.rules.clips.grouping import grouped
from scoring.rules.clips.key_frames import Outlined, edited, reassigned
from scoring.rules.clips.stacked import tidied
from scoring.rules.clips.stretches import ClipRegions
from scoring.rules.clips.tracks import Tracks
from scoring.rules.outlines import inside
from scoring.rules.regions import find_regions
from tests.support.clips import FPS, LENGTH, LOWER, SIZE, UPPER, tracks_of
from tests.support.outlining import rectangle, stroke

STARTS = np.arange(LENGTH) / FPS
BLANK = Outlined(tracks_of([]))


def circle(x, y, radius):
    angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def key(video_frame, *polygons, lesion=1, cut=(), **more):
    strokes = [stroke("add", one) for one in polygons] + [stroke("cut", one) for one in cut]
    return {"lesion": lesion, "video_frame": video_frame, "strokes": strokes, **more}


def dice(one, other):
    return 2 * (one & other).sum() / (one.sum() + other.sum())


def spans(truth):
    return [lesion.spans for lesion in truth.tracks.lesions()]


def boxes(*rows):
    table = np.array(rows, np.int32)
    return Tracks(SIZE, LENGTH, table[:, 0], table[:, 1].astype(np.uint16), table[:, 2:].astype(np.int16))


def test_borders_enclose_exactly_the_pixels_with_holes_and_corners_that_touch():
    marked = np.random.default_rng(0).random((20, 30)) < 0.55
    tracks = Tracks.of_labels((30, 20), 1, [(0, find_regions(marked).labels)])
    crossed = np.zeros((21, 31), int)
    for x, y in np.vstack(list(loops(tracks.rectangles))):
        crossed[y:, x:] += 1
    assert np.array_equal(crossed[:20, :30] % 2, marked)
    drawn = outlines(tracks_of([UPPER, LOWER]))
    assert list(drawn) == list(range(5, 30))
    assert drawn[10] == [(1, "M60 40l40 0 0 40-40 0z"), (2, "M60 160l40 0 0 40-40 0z")]


def test_a_lesion_that_moves_and_grows_is_followed_though_its_key_frames_do_not_overlap():
    truth = edited(BLANK, [key(4, circle(50, 60, 10)), key(24, circle(250, 160, 50))], STARTS)
    assert spans(truth) == [[[4, 24]]]
    for video_frame, share in ((9, 0.25), (14, 0.5), (23, 0.95)):
        expected = inside(circle(50 + 200 * share, 60 + 100 * share, 10 + 40 * share), SIZE)
        assert dice(truth.tracks.labels(video_frame) > 0, expected) > 0.97
    assert np.array_equal(truth.tracks.labels(24) > 0, inside(circle(250, 160, 50), SIZE))
    # Where the rate varies, it goes by time.
    late = edited(
        BLANK, [key(0, circle(50, 60, 20)), key(2, circle(250, 60, 20))], np.r_[0, 0.9, STARTS[2:] + 0.8]
    )
    assert np.nonzero(late.tracks.labels(1))[1].mean() == pytest.approx(229.5, abs=1)


def test_a_sliver_at_the_edge_slides_into_view():
    truth = edited(BLANK, [key(0, circle(-30, 100, 40)), key(10, circle(150, 100, 40))], STARTS)
    for video_frame in (2, 5):
        assert (
            dice(truth.tracks.labels(video_frame) > 0, inside(circle(-30 + 18 * video_frame, 100, 40), SIZE))
            > 0.95
        )


def test_shapes_that_share_nothing_or_differ_in_parts_never_vanish():
    disc, bites = circle(100, 100, 40), [circle(100 + dx, 100, 44) for dx in (12, -12)]
    parts = key(20, circle(60, 60, 10), circle(160, 160, 10))
    truth = edited(BLANK, [key(0, disc, cut=bites[:1]), key(10, disc, cut=bites[1:]), parts], STARTS)
    assert spans(truth) == [[[0, 20]]]


def test_the_researcher_says_when_a_lesion_is_visible_and_can_edit_that_later():
    square = rectangle(10, 10, 40, 40)
    edits = [key(2, square), key(6, square, onward="hidden"), key(12, square), key(20, square)]
    speck = key(3, rectangle(0, 0, 7, 7), lesion=2)
    saved = edited(BLANK, [*edits, speck, key(8, rectangle(100, 100, 130, 130), lesion=3)], STARTS)
    assert spans(saved) == [[[2, 6], [12, 20]], [[8, 8]]]
    assert saved.numbers == [1, 3]
    assert edited(saved, [], STARTS).tracks.same_as(saved.tracks)
    assert spans(edited(saved, [key(20)], STARTS))[0] == [[2, 6], [12, 12]]
    assert spans(edited(saved, [{"lesion": 1, "video_frame": 6, "onward": "interpolated"}], STARTS))[0] == [
        [2, 20]
    ]
    assert spans(edited(saved, [key(15, square, erase=[0, 14])], STARTS))[0] == [[15, 20]]


def test_outlines_that_came_with_a_clip_stay_unless_the_researcher_says_otherwise():
    came, small = Outlined(tracks_of([LOWER])), rectangle(0, 0, 20, 20)
    fixed = edited(came, [key(12, small), key(20, small)], STARTS)
    changed = [
        at for at in range(LENGTH) if not np.array_equal(fixed.tracks.labels(at), came.tracks.labels(at))
    ]
    assert changed == [12, 20]
    assert edited(came, [key(12, small), key(12)], STARTS).tracks.same_as(came.tracks)
    assert edited(came, [key(12, small, onward="interpolated"), key(20, small)], STARTS).tracks.labels(16)[
        10, 10
    ]


def test_key_frames_follow_a_split_and_a_join_and_no_outline_changes():
    saved = edited(BLANK, [key(at, circle(50 + 9 * at, 99, 20)) for at in (0, 10, 20)], STARTS)
    split = reassigned(saved, np.where(saved.tracks.video_frame < 15, 1, 2).astype(np.uint16))
    assert [(one.lesion, one.onward) for one in split.key_frames] == [(1, "interpolated"), (1, ""), (2, "")]
    assert spans(edited(split, [], STARTS)) == [[[0, 14]], [[15, 20]]]
    joined = reassigned(split, np.ones_like(split.tracks.lesion))
    assert joined.tracks.same_as(saved.tracks)
    assert spans(edited(joined, [], STARTS)) == [[[0, 20]]]


def test_joined_boxes_that_overlap_count_each_pixel_once_and_other_boxes_stay_boxes():
    tracks, numbers = tidied(
        boxes((0, 4, 0, 0, 10, 10), (0, 4, 5, 5, 15, 15), (1, 4, 0, 0, 9, 9), (1, 2, 0, 0, 7, 7))
    )
    assert numbers == [4]
    assert tracks.lesions()[0].area == 175
    assert tracks.rectangles[tracks.offsets[1] :].tolist() == [[0, 0, 9, 9]]


def test_regions_that_jump_are_sorted_into_the_number_of_lesions_that_is_given():
    jumps = [(0, 10), (1, 150), (2, 60), (3, 190)]
    rows = [row for at, x in jumps for row in ((at, 1, x, 50, x + 40, 90), (at, 1, x + 70, 20, x + 90, 40))]
    regions = ClipRegions.of(boxes(*rows, (25, 1, 0, 200, 10, 210)))
    assert (regions.most_at_once, len(regions.stretches())) == (2, 9)
    large, small, late = grouped(regions, SIZE, 3)[regions.of_rectangle][[0, 1, -1]]
    assert grouped(regions, SIZE, 3)[regions.of_rectangle].tolist() == [large, small] * 4 + [late]
    assert {large, small, late} == {1, 2, 3}
    assert set(grouped(regions, SIZE, 1)) == {1}
    smooth = ClipRegions.of(replace(both := tracks_of([UPPER, LOWER]), lesion=np.ones_like(both.lesion)))
    assert [(one.first, one.last) for one in smooth.stretches()] == [(5, 14), (10, 29)]


def test_the_two_polyps_of_a_sparse_real_sequence_are_told_apart(real_data, tmp_path):
    for part in ("clips", "masks"):
        copytree(real_data / "clinicdb-clips" / part / "sequence-27", tmp_path / part / "sequence-27")
    (clip,) = check_clips(tmp_path, "source", ReadOptions(fps=5), True, None)
    regions = ClipRegions.of(clip.tracks)
    lesion = grouped(regions, clip.size, 2)
    # Whenever both are in view, the same one is on the left.
    pairs = [own for own in regions.by_video_frame if len(own) == 2]
    assert len(pairs) == 22
    assert len({tuple(lesion[own[regions.bounds[own, 0].argsort()]]) for own in pairs}) == 1
