"""People with several readings are counted, excluded and listed once."""

from datetime import timedelta

import pytest
from django.utils import timezone

from survey.readings import exclusions, monitoring
from survey.readings.auto_closing import close_due_studies
from survey.readings.calibration import runs_of
from survey.readings.exclusions import EMPTY, TOO_FAST, readers_of, readings_of
from survey.results.computing import refresh
from survey.results.models import Layer
from survey.studies.lifecycle import open_study
from tests.support.answers import add_diagnoses, diagnosis_study
from tests.support.bodies import start_body
from tests.support.designs import add_reading
from tests.support.prompts import add_prompts
from tests.support.protocol import ApiReader
from tests.support.studies import LEFT, PLAN, RIGHT, make_study
from tests.survey.readings.test_exclusions import HIT, HOME, words

pytestmark = pytest.mark.django_db

TEN_LESIONS = {name: [LEFT, RIGHT] for name in "abcde"}


@pytest.fixture
def crossover(tmp_path):
    study = make_study(tmp_path, design="crossover", opened=False)
    add_prompts(study)
    return opened(study)


def opened(study):
    open_study(study)
    return study


def opened_days_ago(reader, days):
    reader.readings.exclude(opens_at=None).update(opens_at=timezone.now() - timedelta(days=days))
    return reader


def reasons(study):
    return list(readings_of(study).order_by("id").values_list("reason", flat=True))


def test_every_page_counts_people_and_says_where_each_stands(crossover, admin_client):
    done, hasty, waiting, due, overdue = (ApiReader(crossover).begin().read(HIT) for _ in range(5))
    for reader in (done, hasty):
        reader.wait_out().read(HIT)
    hasty.readings.filter(round__number=2).update(median_ms=300)
    opened_days_ago(due, 6), opened_days_ago(overdue, 8)
    ApiReader(crossover).begin().read(HIT, frames=2)
    add_reading(crossover, "half", "aided", HIT)
    refresh(crossover, layer=Layer.SCORES)

    page = admin_client.get(f"{HOME}readings/")
    assert page.context["funnel"] == {
        **{"invited": 6, "withdrawn": 0, "started": 7, "reading": 7},
        **{"expected": 2, "complete": 1, "excluded": 1, "screened_out": 0},
    }
    assert dict(page.context["stops"]) == {
        **{"Practice or calibration": 0, "Round 1": 1, "Waiting for round 2": 1, "Round 2 is open": 1},
        **{"Round 2": 0, "Overdue for round 2": 1, "Imported in part": 1},
    }
    text = words(page)
    assert "7 readers" in text
    assert text.count("AI first") == 6
    assert f"Waiting until {waiting.readings[1].opens_at:%-d %b %Y}" in text
    assert "Not known 0 of 4 – – 4 of 4 33.3 100.0 Imported in part" in text
    assert "4 of 4 33.3 100.0 4 of 4 33.3 100.0 Included" in text
    for show, reader in {"waiting": waiting, "overdue": overdue, "excluded": hasty}.items():
        listed = admin_client.get(f"{HOME}readings/", {"show": show}).context["page"]
        assert [one.id for one in listed] == [reader.reading.id], show
    assert sorted(runs_of(crossover).values_list("reason", flat=True)) == [""] * 5 + [TOO_FAST]

    second = f"{HOME}readings/{hasty.readings[1].id}/"
    assert "Excluded by default: Too fast" in words(admin_client.get(f"{HOME}readings/{hasty.reading.id}/"))
    assert words(admin_client.get(second)).count("2.5 s") == 4
    admin_client.post(f"{second}exclude/", {"undo": ""})
    assert monitoring.group_sizes(crossover) == {">1000": 2}

    choice = f"{HOME}readings/exclusions/?link=personal"
    found = admin_client.get(choice).context["found"]
    assert (found["count"], found["complete"]) == (6, 2)
    admin_client.post(choice, {"count": 6, "last": found["last"], "reason": "Leaked"})
    assert exclusions.reasons(crossover) == [("Leaked", 6)]
    assert exclusions.put_back_readings(crossover, "Leaked", "test") == 6


def test_a_quota_keeps_a_place_through_the_washout_until_its_reader_is_overdue(crossover):
    def can_join():
        return ApiReader(crossover).post("start", start_body()).status_code == 200

    def state():
        close_due_studies()
        crossover.refresh_from_db()
        return crossover.state

    crossover.questions.update(choices=[{"value": ">1000", "label": {"en": "Many"}}])
    crossover.quotas = {">1000": 1}
    crossover.save()
    first, slow = (ApiReader(crossover).begin() for _ in range(2))
    first.read(HIT)
    assert (can_join(), state()) == (False, "open")
    opened_days_ago(first, 6)
    assert not can_join()
    opened_days_ago(first, 8)
    assert can_join()
    first.read(HIT)
    assert state() == "closed"
    slow.read(HIT).wait_out().read(HIT)
    assert monitoring.group_sizes(crossover) == {">1000": 2}


def test_a_second_look_is_too_fast_only_if_the_first_look_is(tmp_path):
    study = make_study(tmp_path, design="second-look", opened=False)
    add_prompts(study)
    keeps, rushes = (ApiReader(opened(study)).begin().read(HIT) for _ in range(2))
    keeps.readings.filter(round__interleaved=True).update(median_ms=200)
    rushes.readings.filter(round__interleaved=False).update(median_ms=200)
    assert reasons(study) == ["", "", TOO_FAST, TOO_FAST]
    assert exclusions.reasons(study) == [(TOO_FAST, 1)]


def test_a_teaching_reading_is_never_judged(tmp_path, admin_client):
    teaching = {f"teach-{name}": [] for name in "abcde"}
    study = make_study(tmp_path, TEN_LESIONS | teaching, design="training", opened=False)
    study.stimuli.filter(name__in=teaching).update(role="teaching")
    for frame in study.stimuli.all():
        study.stimuli.filter(id=frame.id).update(case=frame.name)
    hit = {"a": [(160, 180)]}
    keen = ApiReader(opened(study)).begin().read(hit)
    keen.readings.filter(round__number=2).update(median_ms=1)
    ApiReader(study).begin().read(pretest=hit)
    ApiReader(study).begin().read(hit, frames=10)
    assert reasons(study) == ["", "", "", "", "", EMPTY, "", "", ""]
    assert [one.id for one in readers_of(study).filter(complete=True)] == [keen.reading.id]
    assert ("Post-test", 1) in admin_client.get(f"{HOME}readings/").context["stops"]
    assert "Teaching 5 – – Not scored" in words(admin_client.get(f"{HOME}readings/{keen.reading.id}/"))


def test_a_task_without_points_has_no_empty_rule_and_its_ratings_are_shown(tmp_path, admin_client):
    study = make_study(tmp_path, TEN_LESIONS | {"f": PLAN["clear-a"]})
    study.conditions.update(takes_points=False, rating="frame")
    reader = ApiReader(study).begin().read({name: {"rating": 4} for name in "abcd"})
    assert reasons(study) == [""]
    refresh(study, layer=Layer.SCORES)
    assert "Frames AUC Status" in words(admin_client.get(f"{HOME}readings/"))
    text = words(admin_client.get(f"{HOME}readings/{reader.reading.id}/"))
    assert (text.count("frame rated 4"), text.count("frame rated 1")) == (4, 2)
    assert "AUC 0.900" in text


def test_a_readers_page_shows_each_diagnosis_beside_the_true_one(tmp_path, admin_client):
    study = diagnosis_study(tmp_path, "aah")
    add_diagnoses(study, "ana", "Ah-")
    refresh(study, layer=Layer.SCORES)
    text = words(admin_client.get(f"{HOME}readings/{study.readings.get().id}/"))
    for said in (
        "Diagnoses 33.3% right",
        "adenoma, high confidence right",
        "hyperplastic, low confidence it is adenoma",
        "No diagnosis it is hyperplastic",
    ):
        assert said in text
