"""The rules for clips, from stored trials to a reader's numbers."""

import numpy as np
import pytest

from survey.results.study_analysis import analyse_study
from tests.support.clips import LOWER, NOWHERE, UPPER, make_clip_study, on
from tests.support.protocol import add_readers

pytestmark = pytest.mark.django_db


def scored(tmp_path, points):
    study = make_clip_study(tmp_path)
    add_readers(study, [("one", ">1000", "desktop", points)])
    analysis = analyse_study(study).first
    return {name: own[0] for name, own in analysis.metrics_by_name.items()}, analysis.reactions.seconds[0]


def test_a_point_finds_a_lesion_up_to_a_second_after_it_was_there(tmp_path):
    last = on(UPPER, 14)[:2]
    metrics, seconds = scored(tmp_path, {"polyp-one": [(*last, 24)], "polyp-two": [(*last, 25)]})
    assert [metrics[name] for name in ("tp", "fn", "fp", "tn")] == [1, 2, 1, 2]
    np.testing.assert_allclose(seconds, [1.9, np.nan, np.nan])


def test_the_first_of_many_points_on_a_lesion_gives_its_reaction_time(tmp_path):
    metrics, seconds = scored(tmp_path, {"polyp-two": [on(LOWER, at) for at in range(12, 20)]})
    assert (metrics["tp"], metrics["fp"]) == (1, 0)
    np.testing.assert_allclose(seconds, [np.nan, np.nan, 0.2])


def test_false_points_within_a_second_of_the_last_one_counted_are_one_alarm(tmp_path):
    points = {"clear-a": [(*NOWHERE, at) for at in (3, 12, 13, 22)], "polyp-one": [(*NOWHERE, 4)]}
    metrics, _ = scored(tmp_path, points)
    assert (metrics["fp"], metrics["tn"], metrics["alarms_per_minute"]) == (3, 1, 15)
