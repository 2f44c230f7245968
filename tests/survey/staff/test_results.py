"""The admin's numbers and downloads."""

import pytest

from survey.jobs.worker import drain
from survey.readings.rights import withdraw
from survey.results.publishing import refresh
from survey.staff import results
from tests.support.protocol import ApiReader

PAGES = ["", "readings/", "results/", "results/calibration/"]


@pytest.mark.parametrize("page", [*PAGES, "download/readers.csv", "freshness/"])
def test_only_staff_get_in(study, client, django_user_model, page):
    client.force_login(django_user_model.objects.create_user("visitor"))
    assert client.get(f"/admin/studies/small/{page}").url.startswith("/admin/login/")


@pytest.mark.parametrize("page", PAGES[1:])
def test_a_page_says_when_its_numbers_are_behind(study, admin_client, page):
    def behind():
        return b"being updated" in admin_client.get(f"/admin/studies/small/{page}").content

    assert behind()
    drain()
    assert not behind()
    ApiReader(study).begin().read({})
    assert behind()


def test_the_baseline_shows_the_group_s_means(study, admin_client):
    ApiReader(study).begin().read({"polyp-one": [(160, 180)]})
    drain()
    assert b"33.33" in admin_client.get("/admin/studies/small/results/").content


def test_a_download_waits_for_answers_stored_before_it_but_not_for_later_ones(study, admin_client):
    drain()
    name = ApiReader(study).begin().read({}).reading.reader
    waiting = admin_client.get("/admin/studies/small/download/readers.csv").url
    assert b"starts by itself" in admin_client.get(waiting).content
    drain()
    ApiReader(study).begin()
    assert name.encode() in admin_client.get(waiting).getvalue()


def test_the_earlier_file_needs_no_wait_unless_a_reader_has_withdrawn_from_it(study, admin_client):
    reader = ApiReader(study).begin().read({})
    name = reader.reading.reader.encode()
    drain()
    ApiReader(study).begin().read({})
    waiting = admin_client.get("/admin/studies/small/download/readers.csv").url
    assert "as it was on" in admin_client.get(waiting).text
    assert admin_client.get(f"{waiting}&earlier").getvalue().splitlines()[1].startswith(name)
    withdraw(reader.invitation)
    for page in (admin_client.get(waiting), admin_client.get(f"{waiting}&earlier")):
        assert ("starts by itself" in page.text, "as it was on" in page.text) == (True, False)


def test_a_download_follows_a_result_that_is_replaced_under_it(study, admin_client, monkeypatch):
    drain()
    current = results._current

    def replaced_once(*arguments):
        monkeypatch.setattr(results, "_current", current)
        found = current(*arguments)
        refresh(study)
        return found

    monkeypatch.setattr(results, "_current", replaced_once)
    reply = admin_client.get("/admin/studies/small/download/groups.csv", follow=True)
    assert b"experience,n,tp" in reply.getvalue()
