"""Performance by position and by hour, from stored trials to the page and the export."""

import numpy as np
import pytest

from survey.imports.imported import Answer, ImportedReading
from survey.imports.storing import store_readings
from survey.readings.models import Reading, Trial
from survey.results.exports.fatigue import fatigue
from survey.results.exports.sheets import records
from survey.results.report.fatigue import blocks
from survey.results.study_analysis import analyse_study
from tests.support.answers import diagnosis_study
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db


def test_readers_who_slow_down_are_said_to_and_hours_are_only_described(tmp_path):
    study, rng = make_study(tmp_path), np.random.default_rng(0)
    frames, readings = list(study.frames), []
    for number in range(12):
        # Each takes 1 s longer with every position, which here count in twos. The last reader stops early.
        shown = list(enumerate(rng.permutation(frames)))[: 2 if number == 11 else None]
        answers = {
            frame.id: Answer(frame, 2 * place + 2, "desktop", 2 + number + place + rng.uniform(0, 0.01))
            for place, frame in shown
        }
        readings.append(ImportedReading(f"r{number:02}", ">1000", answers))
    store_readings(study, readings, "test")
    assert (
        "hours at which these readings were made are not known" in blocks(analyse_study(study).first)[0].text
    )
    for number in range(10):
        trials = Trial.objects.filter(reading__participant__name=f"r{number:02}")
        trials.update(local_hour=9 if number < 5 else 22)
        trials.filter(position=2).update(local_hour=12)

    analysis = analyse_study(study).first
    rows = {(row["metric"], row["by"], row["first"]): row for row in records(fatigue(analysis))}
    trend, last = rows["seconds", "trend", 1], len(frames) - 1
    assert (trend["n"], trend["estimate"]) == (11, pytest.approx(last, abs=0.02))
    by_hour = {key[2]: row["estimate"] for key, row in rows.items() if key[:2] == ("seconds", "hour")}
    assert by_hour == pytest.approx({6: 4 + last / 2, 18: 9 + last / 2}, abs=0.02)
    answer, figure, *tables = blocks(analysis)
    assert f"the time on a frame rose by {last}.00 s" in answer.text
    assert "No change was shown in sensitivity" in answer.text
    assert "1 reader who did not finish" in answer.note
    assert "Hours are not known to have been randomised, so a difference" in answer.note
    assert (len(figure.draw().axes), len(tables)) == (6, 2)

    Reading.objects.update(order_known=False)
    analysis = analyse_study(study).first
    assert {row["by"] for row in records(fatigue(analysis))} == {"hour"}
    assert "a known order of their own, and the study has none" in blocks(analysis)[0].text


def test_diagnoses_are_followed_through_the_round(tmp_path):
    study, rng = diagnosis_study(tmp_path, "a" * 8), np.random.default_rng(0)
    # Everyone is right in the first half and wrong in the second.
    given = [
        {
            frame.id: Answer(frame, place, "desktop", None, diagnosis="adenoma" if place <= 4 else "serrated")
            for place, frame in enumerate(rng.permutation(list(study.frames)), 1)
        }
        for _ in range(6)
    ]
    store_readings(study, [ImportedReading(f"r{n}", ">1000", own) for n, own in enumerate(given)], "test")
    analysis = analyse_study(study).first
    rows = records(fatigue(analysis))
    assert {row["metric"] for row in rows} == {"diagnosis_acc"}
    assert [row["estimate"] for row in rows[:4]] == pytest.approx([100, 100, 0, 0], abs=1e-6)
    assert "the accuracy of diagnoses fell by" in blocks(analysis)[0].text
