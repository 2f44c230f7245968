"""A change pays for scores and means alone. The rest is made when asked for, or once the study is quiet."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from survey.jobs import leases
from survey.jobs.models import Job
from survey.jobs.worker import drain
from survey.readings import exclusions
from survey.results import computing, scores
from survey.results.freshness import Freshness
from survey.results.models import Layer, Result, Score
from survey.results.study_analysis import analyse_study
from survey.studies import mask_versions
from survey.studies.lifecycle import close_study
from tests.support import agreeing
from tests.support.jobs import result, sweep, waiting_kinds
from tests.support.protocol import ApiReader
from tests.support.studies import make_study

pytestmark = pytest.mark.layers

HOME = "/admin/studies/small/"
ONE = {"polyp-one": [(160, 180)]}
LIVE = {"Live-Update": "1"}


def read(study, clicks=ONE):
    reader = ApiReader(study).begin().read(clicks)
    drain()
    return reader


def included(study):
    return [one.summary["flow"]["included"] for one in study.results.order_by("layer")]


def test_a_reader_gets_a_score_and_means_and_no_file(study):
    read(study)
    assert (included(study), result(Layer.SCORES).files, Score.objects.get().metrics["tp"]) == ([1], {}, 1)
    assert not Job.objects.exists()


@pytest.mark.parametrize(("page", "layers"), [("answer", 3), ("comparisons", 2), ("baseline", 3)])
def test_a_page_asks_once_for_the_layers_that_it_shows(study, admin_client, page, layers):
    read(study)
    for _ in range(2):
        admin_client.get(f"{HOME}results/{page}/")
    assert len(waiting_kinds(study)) == 1
    drain()
    assert included(study) == [1] * layers
    assert "Up to date" in admin_client.get(f"{HOME}results/{page}/").text


def test_an_open_page_gets_new_means_marks_what_is_earlier_and_asks_for_nothing(study, admin_client):
    def titles(page):
        return re.findall(r'id="block-(\w+-\d)[^>]*>\s*<h3>[^<]*(?:<span[^>]*>(Earlier: \d))?', page)

    read(study)
    computing.refresh(study)
    before, stamp = (admin_client.get(HOME + address).text for address in ("results/baseline/", "changes/"))
    read(study, {})
    assert admin_client.get(f"{HOME}changes/").text != stamp
    page = admin_client.get(f"{HOME}results/baseline/", headers=LIVE).text
    assert ("16.67" in page, "Update now" in page, waiting_kinds(study)) == (True, True, [])
    assert titles(page) == [(name, "Earlier: 1" * name.startswith("fig")) for name, _ in titles(before)]
    assert len(titles(page)) == 5
    assert "An update is on its way" in admin_client.get(f"{HOME}results/baseline/").text
    drain()
    assert "Earlier" not in admin_client.get(f"{HOME}results/baseline/", headers=LIVE).text


def test_a_figure_that_is_not_drawn_yet_is_asked_for_and_not_linked(study, admin_client):
    read(study)
    computing.refresh(study, layer=Layer.STATISTICS)
    page = admin_client.get(f"{HOME}results/", headers=LIVE).text
    assert ("being drawn" in page, "/figures/" in page, waiting_kinds(study)) == (True, False, ["report"])


def test_a_download_shares_a_report_under_way_only_if_that_will_be_current(study, admin_client):
    reader = read(study)
    admin_client.get(f"{HOME}results/")
    leases.acquire("report", study.id)
    admin_client.get(f"{HOME}download/readers.csv")
    assert waiting_kinds(study) == ["report"]
    exclusions.exclude(reader.reading.participant, "A colleague", "test")
    waiting = admin_client.get(f"{HOME}download/readers.csv").url
    assert waiting_kinds(study) == ["analyse", "download", "report"]
    drain()
    assert b"A colleague" in admin_client.get(waiting).getvalue()


def test_a_report_that_fails_says_so_and_leaves_the_means_current(study, admin_client, monkeypatch):
    read(study)
    with monkeypatch.context() as broken:
        broken.setattr(computing, "write_all", lambda *_: 1 / 0)
        broken.setattr(leases, "FIRST_RETRY", timedelta(0))
        waiting = admin_client.get(f"{HOME}download/readers.csv").url
        drain()
    assert admin_client.get(f"{HOME}freshness/").json()["ready"]
    assert "could not be updated: ZeroDivisionError" in admin_client.get(waiting).text
    assert not Freshness.of(study).behind
    admin_client.post(f"{HOME}retry/")
    drain()
    assert b"reader,experience" in admin_client.get(waiting).getvalue()


@pytest.mark.parametrize(("closed", "too_soon", "enough"), [(False, 23 * 60, 25 * 60), (True, 9, 11)])
def test_a_quiet_study_gets_one_report(study, closed, too_soon, enough):
    def quiet_for(minutes):
        Result.objects.update(computed_at=timezone.now() - timedelta(minutes=minutes))
        sweep()
        return list(study.results.order_by("layer").values_list("id", flat=True))

    read(study)
    if closed:
        close_study(study)
    assert len(quiet_for(too_soon)) == 1
    made = quiet_for(enough)
    assert (len(made), quiet_for(enough)) == (3, made)


def test_a_draft_that_lost_its_truth_holds_up_no_other_quiet_report(db, tmp_path):
    draft = agreeing.make_bare_study(tmp_path, "a")
    drawn = mask_versions.set_drawn(draft.frames.get(), agreeing.truth_with(agreeing.BOX), "test", None)
    drain()
    mask_versions.unset_drawn(draft.frames.get(), "test", drawn.id)
    other = make_study(tmp_path, opened=False)
    drain()
    Result.objects.update(computed_at=timezone.now() - timedelta(minutes=11))
    sweep()
    assert (draft.results.count(), other.results.count()) == (1, 3)


def test_only_changed_scores_are_written_even_if_others_were_stored_meanwhile(study):
    first, second = read(study), ApiReader(study).begin().read({})
    changes = scores.Changes.of(analyse_study(study))
    assert [score.pk for score in changes.scores] == [second.reading.id]
    exclusions.exclude(first.reading.participant, "A colleague", "test")
    drain()
    changes.save()
    assert [score.status for score in Score.objects.all()] == ["included"] * 2
