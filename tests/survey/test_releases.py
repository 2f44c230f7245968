"""What a release stored opens whole: its data folder, its backup and its baseline file.

The backup is restored into the database that the tests run on, so `make test-services` migrates it on PostgreSQL.
"""

import io
import json
import re
import tarfile
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
import requests
from PIL import Image

from tests.support.bodies import start_body, trial_body
from tests.support.installation import Installation
from tests.support.services import wait_until
from tests.support.studies import read_csv

RELEASE = Path(__file__).parents[1] / "releases" / "16216aa"
LINKS = json.loads((RELEASE / "links.json").read_text())
# CHANGELOG.md says why these differ from the release's.
CHANGED = {"verdict", "sens_low", "sens_high", "spec_low", "spec_high"}


@pytest.fixture(scope="module", params=[pytest.param("data folder", marks=pytest.mark.sqlite), "backup"])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    if request.param == "backup":
        installation = Installation(folder)
        installation.run("restore", RELEASE / "backup.zip")
    else:
        installation = Installation(folder, DATABASE_URL="", REDIS_URL="")
        with tarfile.open(RELEASE / "data.tar.xz") as archive:
            # Python 3.11.2, which Debian 12 has, knows no filter.
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(folder)
    # Before any test adds an answer.
    installation.run("export", "open", folder / "export")
    with installation.serving(), requests.Session() as session:
        address = f"http://127.0.0.1:{installation.port}"

        def get(path, **options):
            return session.get(address + path, **options)

        def post(path, body):
            return session.post(address + path, json=body)

        def sign_in(username):
            form = get("/admin/login/").text
            hidden = dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', form))
            given = {"username": username, "password": "password-of-a-fixture"}
            return session.post(address + "/admin/login/", hidden | given)

        yield SimpleNamespace(folder=folder, get=get, post=post, sign_in=sign_in, ask=installation.ask)


def test_exports_hold_the_same_answers(site):
    for file in sorted((RELEASE / "exports").iterdir()):
        then, now = read_csv(file), read_csv(site.folder / "export" / file.name)
        columns = sorted(set(then[0]) - CHANGED)
        assert sorted([row[name] for name in columns] for row in now) == sorted(
            [row[name] for name in columns] for row in then
        ), file.name


def test_the_sweep_takes_the_release_s_results_and_none_of_its_frames(site):
    def stored(folder):
        return {path.name for path in (site.folder / "data" / "files" / folder).iterdir()}

    with tarfile.open(RELEASE / "data.tar.xz") as archive, ZipFile(RELEASE / "backup.zip") as backup:
        results = {Path(name).name for name in archive.getnames() if "/results/" in name}
        frames = {Path(name).name for name in backup.namelist() if "/frames/" in name}
    wait_until(lambda: not results & stored("results"), "the sweep")
    assert len(frames) > 20
    assert frames <= stored("frames")
    assert len(stored("owners")) == 1


def test_a_reader_who_was_halfway_goes_on(site):
    link = LINKS["halfway"]
    assert site.get(link).status_code == 200
    state = site.post(link + "resume", {}).json()
    assert (state["stored"], state["unfinished"]["visible_ms"]) == (5, 7500)
    frame = Image.open(io.BytesIO(site.get(link + "frames/6").content))
    assert max(frame.getpixel((20, 10))) < 10 < max(frame.getpixel((320, 20)))
    for position in range(6, 13):
        assert site.post(link + "trial", trial_body(position)).json()["stored"] == position


def test_every_kind_of_link_does_what_it_did(site):
    assert site.post(LINKS["finished"] + "resume", {}).json()["stored"] == 12
    assert site.post(LINKS["joined"] + "resume", {}).json()["stored"] == 0
    for name in ("unused", "open"):
        assert site.post(LINKS[name] + "start", start_body()).json()["receipt"] == "start"
    for name in ("withdrawn", "revoked"):
        assert site.post(LINKS[name] + "start", start_body()).status_code == 404
    for name in ("calibration", "opt_out"):
        assert site.get(LINKS[name]).status_code == 200


def test_the_outside_team_keeps_its_submission_and_its_names_for_the_frames(site):
    def totals():
        reply = site.get(LINKS["team"], headers={"Accept": "application/json"}).json()
        return reply["submissions"][0]["totals"]

    found = wait_until(totals, "the submission's totals")
    assert [found[name] for name in ("tp", "fp", "fn", "baseline")] == [5, 0, 1, 1]
    names = ZipFile(io.BytesIO(site.get(LINKS["team"] + "frames.zip").content)).namelist()
    assert names == [f"{name}.jpg" for name in LINKS["neutral_names"]]
    assert "Simulated entry" in site.get("/baselines/open/").text


def test_tokens_passwords_contacts_and_waiting_work_are_kept(site):
    def api(path):
        return site.get(f"/api/v1/studies/{path}", headers={"Authorization": f"Token {LINKS['api_token']}"})

    assert [study["slug"] for study in api("").json()["results"]] == ["open", "draft"]
    waited = wait_until(lambda: api("draft/models/").json()["results"], "the upload that was waiting")
    assert waited[0]["name"] == "Not read yet"
    assert "authenticator app" in site.sign_in("analyst").text
    assert site.sign_in("owner").url.endswith("/admin/")
    contacts = site.get("/admin/studies/open/invite/contacts.csv").content.decode("utf-8-sig")
    # Of five, one opted out and one was erased.
    assert re.findall(r"Simulated contact ñ(\d)", contacts) == ["0", "1", "2"]
    assert (
        site.get("/admin/studies/open/benchmark/1.json").content == (RELEASE / "baseline.json").read_bytes()
    )


def test_the_baseline_file_still_judges_a_model(installation, tmp_path):
    points = tmp_path / "points.csv"
    points.write_text(
        "frame,x,y\n" + "".join(f"polyp-{n},160,180\n" for n in range(1, 7)) + "clear-1,160,180"
    )
    options = ["--baseline", RELEASE / "baseline.json", "--json", "--report", tmp_path / "verdict.html"]
    row = json.loads(installation.run("evaluate", RELEASE / "frames-and-masks.zip", points, *options))
    then = read_csv(RELEASE / "exports" / "models.csv")[0]
    for name in ("tp", "tn", "fp", "fn", "sens_difference", "spec_difference", "sens_percentile"):
        assert row[name] == pytest.approx(float(then[name]), abs=1e-5)
