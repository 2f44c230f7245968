"""Matching and false alarms on clips, against a reading of the rule pixel by pixel, in exact fractions."""

import math
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest

from scoring.rules.clips import search
from scoring.rules.clips.alarms import alarm_of
from scoring.rules.clips.matching import Variant, match_clip_points, match_variants
from scoring.rules.clips.runs import Runs
from scoring.rules.clips.spots import find_clip_spots
from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import Tracks
from scoring.rules.frames import FrameSet
from scoring.rules.points import Points

WIDTH, HEIGHT, LENGTH = 40, 48, 64
RATES = [Fraction(25), Fraction(30), Fraction(30000, 1001), Fraction(24000, 1001), Fraction(3), None]


def draw_times(rng, rate):
    """Each video frame's exact start, and their Timing. Without a rate, it varies."""
    steps = [1 / rate if rate else Fraction(int(rng.choice([1, 2, 3, 6])), 30) for _ in range(LENGTH)]
    *starts, end = accumulate(steps, initial=Fraction(0))
    return starts, Timing(LENGTH, float(end), None if rate else tuple(map(float, starts)))


def draw_truth(rng):
    """Up to three lesions that come and go, as (video frames, lesions, height, width), and as Tracks.

    Each is a box or a ragged mask, and they may overlap.
    """
    lesions, rows = rng.integers(1, 4), []
    masks = np.zeros((LENGTH, lesions, HEIGHT, WIDTH), bool)
    for lesion in range(lesions):
        is_box, corner, size = rng.random() < 0.4, rng.integers(0, 20, 2), rng.integers(3, 20, 2)
        for at in np.union1d(rng.integers(LENGTH, size=2), np.arange(*np.sort(rng.integers(LENGTH, size=2)))):
            corner = (corner + rng.integers(-1, 2, 2)).clip(0, 20)
            (left, top), (right, bottom) = corner, corner + size
            masks[at, lesion, top:bottom, left:right] = is_box or rng.random(size[::-1]) < 0.8
            masks[at, lesion, top, left] = True
            y, x = np.nonzero(np.diff(masks[at, lesion], prepend=False, append=False))
            runs = (
                [(left, top, right, bottom)]
                if is_box
                else zip(x[::2], y[::2], x[1::2], y[::2] + 1, strict=True)
            )
            rows += [(at, lesion + 1, *run) for run in runs]
    table = np.array(sorted(rows, key=lambda row: (row[0], row[3])), np.int32)
    return masks, Tracks(
        (WIDTH, HEIGHT), LENGTH, table[:, 0], table[:, 1].astype(np.uint16), table[:, 2:].astype(np.int16)
    )


def draw_points(rng, count, clips):
    xy = rng.random((count, 2)) * (WIDTH, HEIGHT)
    return Points(
        rng.integers(2, size=count), rng.integers(clips, size=count), xy, rng.integers(LENGTH, size=count)
    )


def plain_match(masks, starts, point, video_frame, variant):
    x, y, found = *map(math.floor, point), []
    for at in range(video_frame + 1):
        if starts[video_frame] - starts[at] <= Fraction(variant.allowance):
            for lesion, (rows, columns) in masks[at]:
                area = len(rows)
                if variant.boxes:
                    rows, columns = (
                        np.clip(y, rows.min(), rows.max()),
                        np.clip(x, columns.min(), columns.max()),
                    )
                found.append((np.min((rows - y) ** 2 + (columns - x) ** 2), -at, area, lesion))
    square, *_, lesion = min(found, default=(math.inf, -1))
    return (lesion, math.sqrt(square)) if math.sqrt(square) <= variant.reach else (-1, math.inf)


@pytest.mark.parametrize("seed", range(12))
def test_every_point_gets_the_lesion_and_distance_of_the_plain_rule(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(search, "BATCH", 5000)
    (starts, timing), truths = draw_times(rng, RATES[seed % len(RATES)]), [draw_truth(rng) for _ in "ab"]
    clips = FrameSet.build([tracks.count for _, tracks in truths] + [0], timings=[timing] * 3)
    pixels = [
        [[(n, one.nonzero()) for n, one in enumerate(own) if one.any()] for own in masks]
        for masks, _ in truths
    ]
    pixels.append([[]] * LENGTH)
    points = draw_points(rng, 90, 3)
    variants = [Variant(), Variant(reach=0), Variant(0), Variant(0.5, 2.11), Variant(boxes=True)]
    found = match_variants(clips, lambda clip: truths[clip][1], points, variants)
    assert (found[0].distance == 0).any()
    for variant, matches in zip(variants, found, strict=True):
        for at, clip in enumerate(points.frame):
            lesion, distance = plain_match(
                pixels[clip], starts, points.xy[at], points.video_frame[at], variant
            )
            expected = (-1 if lesion < 0 else lesion + clips.first_lesion[clip], distance)
            assert (matches.lesion[at], matches.distance[at]) == expected


@pytest.mark.parametrize("seed", range(12))
def test_false_points_join_the_alarms_of_the_plain_rule(seed):
    rng = np.random.default_rng(seed)
    starts, timings = zip(*(draw_times(rng, rate) for rate in RATES), strict=True)
    points = draw_points(rng, [0, 30, 1500][seed % 3], len(RATES))
    false, last, expected = rng.random(len(points.frame)) < 0.7, {}, np.full(len(points.frame), -1)
    for at in sorted(np.flatnonzero(false), key=lambda at: points.video_frame[at]):
        look, time = (points.reader[at], points.frame[at]), starts[points.frame[at]][points.video_frame[at]]
        if look not in last or time - last[look][1] >= 1:
            last[look] = at, time
        expected[at] = last[look][0]
    clips = FrameSet.build([0] * len(RATES), timings=timings)
    assert alarm_of(clips, points, false).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("fps", "last_hit", "next_alarm"), [(25, 25, 25), (30, 30, 30), (30000 / 1001, 29, 30)]
)
@pytest.mark.parametrize("start", [0, 3541])
def test_the_ends_of_a_second(fps, last_hit, next_alarm, start):
    clips = FrameSet.build([1], timings=[Timing(3600, 3600 / fps)])
    tracks = Tracks((20, 20), 3600, np.int32([start]), np.uint16([1]), np.int16([[0, 0, 10, 10]]))
    points = Points(np.zeros(40, int), np.zeros(40, int), np.full((40, 2), 5.0), start + np.arange(40))
    assert np.flatnonzero(match_clip_points(clips, lambda _: tracks, points).lesion == 0).max() == last_hit
    assert np.unique(alarm_of(clips, points, np.ones(40, bool))).tolist() == [0, next_alarm]


def test_a_spot_is_one_place_at_one_moment():
    video_frames = np.array([10, 12, 14, 60, 61, 62, 63, 140, 12])
    xy = np.array([(100.0, 100)] * 8 + [(400, 100)])
    points = Points(np.array([0, 1, 2, 0, 1, 2, 2, 3, 4]), np.zeros(9, int), xy, video_frames)
    spots = find_clip_spots(points, 10, Timing(150, 6), 640)
    assert [(one.video_frame, one.readers, one.points) for one in spots] == [(62, 3, 4), (12, 3, 3)]


def test_a_lesion_inside_anothers_box_can_be_found_and_is_kept_in_masks():
    boxes = np.array([(0, 0, 40, 40), (5, 5, 15, 15), (5, 5, 15, 15), (0, 0, 40, 40)], np.int16)
    tracks = Tracks((50, 50), 2, np.array([0, 0, 1, 1], np.int32), np.array([1, 2, 1, 2], np.uint16), boxes)
    first, xy = np.zeros(4, np.intp), np.array([(10.0, 10), (30, 30)] * 2)
    clips, points = (
        FrameSet.build([2], timings=[Timing(2, 1)]),
        Points(first, first, xy, np.array([0, 0, 1, 1])),
    )
    for own in (tracks, Runs.of(tracks).flattened().tracks()):
        assert match_clip_points(clips, lambda _, own=own: own, points).lesion.tolist() == [1, 0, 0, 1]
