"""The admin's numbers."""

import pytest

from survey.jobs.worker import drain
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
    assert b"33.33" in admin_client.get("/admin/studies/small/results/baseline/").content
