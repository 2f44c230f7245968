"""Results through the API."""

import csv
import re
import threading
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from survey.api import results
from survey.jobs.health import beat
from survey.jobs.models import Job
from survey.jobs.worker import drain
from survey.readings.withdrawal import withdraw
from survey.results.computing import refresh
from survey.results.models import gallery_file
from survey.studies.blanking import blank
from tests.support.jobs import result, waiting_kinds
from tests.support.protocol import ApiReader, add_readers

STUDY = "/api/v1/studies/small/"
ONE = {"polyp-one": [(160, 180)]}
ALL = ONE | {"polyp-two": [(160, 180), (480, 180)]}


def test_tables_and_files_are_what_the_worker_stored(api, study):
    assert api.analyst.get(f"{STUDY}results/").status_code == 409
    readers = [("007", ">1000", ALL), ("=1+1", ">1000", ALL), ("true", "<200", ONE), ("Íñigo", "<200", ONE)]
    add_readers(study, [(name, group, "desktop", clicks) for name, group, clicks in readers])
    drain()
    files, overview = result().files, api.analyst.get(f"{STUDY}results/").json()
    assert (overview["flow"]["included"], overview["update_pending"]) == (4, False)
    tables = {name: api.analyst.get(url).json()["results"] for name, url in overview["tables"].items()}
    assert {row["experience"]: (row["n"], row["sens"]) for row in tables["groups"]} == {
        "<200": (2, pytest.approx(100 / 3)),
        "200-1000": (0, None),
        ">1000": (2, 100),
    }
    assert {row["reader"]: row["tp"] for row in tables["readers"]} == {
        "007": 3,
        "=1+1": 3,
        "true": 1,
        "Íñigo": 1,
    }
    (pair,) = (row for row in tables["comparisons"] if row["metric"] == "tp" and row["p"])
    assert (abs(pair["difference"]), pair["p"], pair["exact"]) == (2, pytest.approx(1 / 3), True)

    first = api.analyst.get(f"{STUDY}results/readers/?page_size=3").json()
    assert (first["count"], len(first["results"])) == (4, 3)
    assert api.analyst.get(first["next"]).json()["results"] == tables["readers"][3:]

    everything = api.analyst.get(overview["files"].pop("everything.zip"))
    assert set(ZipFile(BytesIO(everything.getvalue())).namelist()) == set(overview["files"]) == set(files)
    for name, url in overview["files"].items():
        with default_storage.open(files[name]) as stored:
            assert api.analyst.get(url, headers={"Accept": "text/csv"}).getvalue() == stored.read()
        assert study.audit.filter(actor="analyst", action=f"Downloaded {name} through the API").count() == 1
    for name in (gallery_file(), "..", "%00", "secret"):
        assert api.analyst.get(f"{STUDY}files/{name}").status_code == 404


def test_old_results_say_so_and_are_withheld_once_they_hold_something_erased(api, study):
    def status(path):
        reply = api.analyst.get(STUDY + path)
        reply.getvalue()
        return reply.status_code

    reader = ApiReader(study).begin().read(ONE)
    drain()
    before = api.analyst.get(f"{STUDY}results/readers/").json()
    ApiReader(study).begin().read(ALL)
    assert api.analyst.get(f"{STUDY}results/readers/").json() == before | {"update_pending": True}
    file = api.analyst.get(f"{STUDY}files/report.html")
    assert (file["Update-Pending"], file.getvalue()[:9].lower()) == ("true", b"<!doctype")
    Job.objects.update(failed=True)
    assert api.analyst.get(f"{STUDY}results/").json()["update_failed"]
    Job.objects.update(failed=False)

    blank(study, study.frames, [0, 0, 0.5, 0.5])
    assert (status("files/report.html"), status("files/readers.csv")) == (409, 409)
    drain()
    assert status("files/readers.csv") == 200
    withdraw(reader.invitation)
    assert (status("results/readers/"), status("files/readers.csv")) == (409, 409)


def test_a_file_that_lacks_an_unfinished_reading_s_trials_says_so(api, study):
    def trials():
        reply = api.analyst.get(f"{STUDY}files/trials.csv")
        return len(reply.getvalue().splitlines()) - 1, reply["Update-Pending"]

    reader = ApiReader(study).begin()
    drain()
    reader.read({}, frames=3)
    assert trials() == (0, "true")
    drain()
    assert trials() == (3, "false")


def test_a_table_holds_the_values_of_its_file(api, study):
    def as_in_file(value):
        if isinstance(value, float):
            return value
        return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)

    readers = [("a", ">1000", ALL), ("b", ">1000", ONE), ("c", ">1000", {}), ("d", "<200", ONE)]
    add_readers(study, [(name, group, "phone", clicks) for name, group, clicks in readers])
    table = SimpleUploadedFile("points.csv", b"frame,x,y\npolyp-one,160,180")
    api.editor.post(f"{STUDY}models/", {"name": "U-Net", "files": table})
    drain()
    for name in ("groups", "readers", "comparisons", "models"):
        rows = api.analyst.get(f"{STUDY}results/{name}/").json()["results"]
        header, *lines = csv.reader(
            api.analyst.get(f"{STUDY}files/{name}.csv").getvalue().decode("utf-8-sig").splitlines()
        )
        assert lines
        assert [list(row) for row in rows] == [header] * len(lines)
        assert [list(map(as_in_file, row.values())) for row in rows] == [
            [float(cell) if re.fullmatch(r"-?\d+\.\d+", cell) else cell for cell in line] for line in lines
        ]


@pytest.mark.layers
def test_means_are_current_before_the_files_and_the_overview_speaks_for_both(api, study):
    def get(path):
        return api.analyst.get(STUDY + path).json()

    refresh(study)
    ApiReader(study).begin().read(ONE)
    drain()
    groups = get("results/groups/")
    assert (groups["update_pending"], groups["results"][-1]["n"], waiting_kinds(study)) == (False, 1, [])
    assert (get("results/")["update_pending"], get("results/")["flow"]["included"]) == (True, 1)
    drain()
    assert not get("results/")["update_pending"]
    assert result().revision == groups["revision"]


@pytest.mark.layers
@pytest.mark.parametrize("path", ["files/readers.csv", "results/comparisons/"])
def test_what_is_made_on_request_waits_for_a_live_worker_but_not_for_ever(api, study, monkeypatch, path):
    def is_pending():
        reply = api.analyst.get(STUDY + path)
        reply.getvalue()
        return reply["Update-Pending"] == "true" if reply.streaming else reply.json()["update_pending"]

    refresh(study)
    ApiReader(study).begin().read(ONE)
    monkeypatch.setattr(results.time, "sleep", lambda _: drain())
    assert is_pending(), "no worker is alive"
    beat()
    with monkeypatch.context() as hurried:
        hurried.setattr(results, "WAIT_SECONDS", 0)
        assert is_pending()
    with monkeypatch.context() as crowded:
        crowded.setattr(results, "_waiting", threading.Semaphore(0))
        assert is_pending(), "too many requests are waiting"
    assert not is_pending()


@pytest.mark.layers
@pytest.mark.parametrize("path", ["files/readers.csv", "results/comparisons/"])
def test_nothing_is_older_than_the_means_that_were_called_current(api, study, path):
    refresh(study)
    ApiReader(study).begin().read(ONE)
    drain()
    assert not api.analyst.get(f"{STUDY}results/groups/").json()["update_pending"]
    assert api.analyst.get(STUDY + path).status_code == 409
    drain()
    reply = api.analyst.get(STUDY + path)
    assert (reply.status_code, bool(reply.getvalue())) == (200, True)


@pytest.mark.layers
def test_a_later_page_has_its_table_made_if_there_is_none(api, study):
    drain()
    assert api.analyst.get(f"{STUDY}results/comparisons/?page=last").status_code == 409
    drain()
    assert api.analyst.get(f"{STUDY}results/comparisons/?page=last").status_code == 200
