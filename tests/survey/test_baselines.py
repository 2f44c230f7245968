"""Baselines that travel: publishing, evaluating against one, and outside teams."""

import io
import json
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db.models import F
from PIL import Image

from scoring.errors import InputError
from survey import standalone
from survey.ai.outside_teams import neutral_frames
from survey.ai.runs import new_run, read_run, store_run
from survey.baselines import leaderboard, submissions
from survey.baselines.publishing import publish
from survey.results.analysis import analyse
from survey.results.computing import refresh
from survey.results.exports import sheets
from survey.results.facts import gather
from survey.studies import blanking
from survey.studies.models import Upload
from tests.support.corrections import correct_mask
from tests.support.protocol import add_readers
from tests.support.studies import LEFT, make_study

PLAN = {f"polyp-{n}": [LEFT] for n in range(12)} | {f"clear-{n}": [] for n in range(12)} | {"spare": []}
PERFECT = "frame,x,y\n" + "".join(f"polyp-{n},40,45\n" for n in range(12))


def reader(n, experience=">1000"):
    clicks = {f"polyp-{f}": [(40, 45)] for f in range(12) if (f + n) % 3 and f != n}
    clicks |= {f"clear-{f}": [(7.125, 3)] for f in range(12) if (f + n) % 2}
    return f"Reader {n}{experience}", experience, "desktop", clicks


@pytest.fixture
def study(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = make_study(tmp_path, PLAN, (160, 90))
    study.stimuli.update(case=F("name"))
    study.stimuli.filter(name="spare").update(role="out")
    add_readers(study, [*map(reader, range(8)), *(reader(n, "<200") for n in range(4))])
    return study


@pytest.fixture
def evaluate(study, tmp_path, capsys):
    call_command("publish_baseline", "small", "baseline.json")

    def run(rows=PERFECT, source="small"):
        (tmp_path / "net.csv").write_text(rows)
        capsys.readouterr()
        standalone.run("evaluate", [source, "net.csv", "--baseline", "baseline.json", "--json"])
        return json.loads(capsys.readouterr().out)

    return run


def test_the_file_alone_gives_the_study_s_own_verdict(study, evaluate, tmp_path):
    row = evaluate(PERFECT + "spare,1,1\n")
    assert (row["set_verdict"], row["verdict"], row["reaches_baseline"]) == (
        "non_inferior",
        "inconclusive",
        True,
    )
    assert "net is non-inferior" in (tmp_path / "net-verdict.html").read_text("utf-8")
    store_run(read_run(new_run(study, "net"), tmp_path / "net.csv", 0.5))
    assert sheets.records(sheets.models(analyse(gather(study)[0]))) == [pytest.approx(row)]
    assert evaluate("frame,x,y\n")["set_verdict"] == "inferior"
    file = (tmp_path / "baseline.json").read_text()
    assert not any(secret in file for secret in ("Reader", "polyp-", "7.125"))


def test_other_frames_or_masks_and_an_edited_file_are_refused(evaluate, tmp_path):
    mask, image = tmp_path / "small/masks/polyp-3.png", tmp_path / "small/images/clear-2.jpg"
    with Image.open(mask) as opened:
        opened.putpixel((31, 45), 255)
        opened.save(mask)
    Image.new("RGB", (160, 90), "red").save(image)
    with pytest.raises(
        InputError, match=r"(?s)clear-2 is not one of its frames.*mask of polyp-3.*missing: 1 of 24"
    ):
        evaluate()
    file = tmp_path / "baseline.json"
    file.write_text(file.read_text().replace('"margin": 5', '"margin": 50'))
    with pytest.raises(InputError, match="changed after it was published"):
        evaluate()


def test_the_terminal_gives_the_intervals_and_what_they_rest_on(evaluate, capsys):
    row = evaluate()
    standalone.run("evaluate", ["small", "net.csv", "--baseline", "baseline.json"])
    printed = capsys.readouterr().out
    for line in ("these frames.* {sens_set_low:.1f} to {sens_set_high:.1f}", "new cases.* {sens_low:.1f} to"):
        assert re.search(line.format(**row), printed.replace("−", "-"))
    assert (
        'Cases: 24, of which 12 with a lesion. Readers: 8, who answered >1000 to "How many colon' in printed
    )
    assert printed.index("on these frames: non-inferior") < printed.index("on new cases: inconclusive")
    assert f"About {row['cases_needed']} cases" in printed


def test_the_file_states_a_time_limit_only_if_the_readings_kept_to_it(study):
    assert json.loads(publish(study, "test")[0].content)["rules"]["seconds"] == 10
    study.conditions.update(seconds=3)
    study.results_changed()
    assert json.loads(publish(study, "test")[0].content)["rules"]["seconds"] is None


def test_a_file_saved_again_by_javascript_still_opens(evaluate, tmp_path):
    file, before = tmp_path / "baseline.json", evaluate()
    file.write_text(re.sub(r"(\d)\.0\b", r"\1", json.dumps(json.loads(file.read_text()), indent=2)))
    assert evaluate() == before


def test_the_wrong_folder_is_said_once(evaluate):
    with pytest.raises(InputError, match=r"yet:\n- It holds 25 images and no masks[^\n]*\n[^\n]*come first"):
        evaluate(source="small/images")


def test_changes_make_a_new_version_and_leave_the_old(study, admin_client, evaluate, tmp_path):
    first = study.publications.get().content
    assert publish(study, "test")[1] is False
    add_readers(study, [reader(9)])
    assert publish(study, "test")[0].number == 2
    blanking.blank(study, study.frames, (0, 0, 0.1, 0.1))
    correct_mask(study, "clear-0", tmp_path / "small/masks/polyp-0.png")
    call_command("publish_baseline", "small", "baseline.json")
    assert admin_client.get("/admin/studies/small/benchmark/1.json").text == first
    (tmp_path / "set.zip").write_bytes(
        admin_client.get("/admin/studies/small/benchmark/frames-and-masks.zip").getvalue()
    )
    assert evaluate(source="set.zip")["fn"] == 1


def test_an_outside_team_gets_neutral_frames_a_few_tries_and_totals(study, client, admin_client):
    publish(study, "test")
    link = study.outside_teams.create(name="Lab <b>", allowance=1).get_absolute_url()
    names = zipfile.ZipFile(io.BytesIO(client.get(f"{link}frames.zip").getvalue())).namelist()
    assert len(names) == 24
    assert not any(word in "".join(names) for word in ("polyp", "clear", "mask"))

    def submit(rows):
        body = {"name": "Net", "files": SimpleUploadedFile("net.csv", rows.encode())}
        if client.post(link, body, headers={"accept": "application/json"}).status_code == 200:
            submissions.submission_job(Upload.objects.last().id)
        return client.get(link, headers={"accept": "application/json"}).json()

    assert submit(PERFECT)["left"] == 1
    rows = "frame,x,y\n" + "".join(
        f"{name},40,45\n" for name, f in neutral_frames(study).items() if f.lesions
    )
    totals = submit(rows)["submissions"][-1]["totals"]
    assert (totals["tp"], totals["fp"], totals["set_verdict"]) == (12, 0, "non_inferior")
    assert len(submit(rows)["submissions"]) == 2

    assert client.get("/baselines/small/").status_code == 404
    admin_client.post("/admin/studies/small/benchmark/public/", {"public": "yes"})
    page = client.get("/baselines/small/").text
    assert ("Lab &lt;b&gt;" in page, "&gt;1000" in page, "&lt;200" in page, "<img" in page) == (
        True,
        True,
        False,
        False,
    )

    study.reference_group = "<200"
    study.save()
    publish(study, "test")
    leaderboard.rank_job(study.id)
    totals = submit(rows)["submissions"][-1]["totals"]
    assert (totals["baseline"], totals["verdict"], totals["differences"]) == (2, None, None)
    study.outside_teams.update(revoked=True)
    assert client.get(f"{link}frames.zip").status_code == 404


def test_an_outside_team_can_have_a_file_that_looks_misread_scored(study, client):
    publish(study, "test")
    link = study.outside_teams.create(name="Lab", allowance=2).get_absolute_url()
    rows = "frame,x,y\n" + "".join(f"{name},0,0\n" for name in neutral_frames(study))
    for extra in ({}, {"as_given": "true"}):
        client.post(link, {"name": "Net", "files": SimpleUploadedFile("net.csv", rows.encode()), **extra})
        submissions.submission_job(Upload.objects.last().id)
    stopped, scored = client.get(link, headers={"accept": "application/json"}).json()["submissions"]
    assert '"Score it as given"' in stopped["error"] and "Score it as given" in client.get(link).text
    assert (scored["totals"]["tp"], scored["totals"]["fp"]) == (0, 24)


def test_an_outside_team_cannot_fill_the_disk(study, client, monkeypatch):
    publish(study, "test")
    link = study.outside_teams.create(name="Lab").get_absolute_url()
    monkeypatch.setattr(submissions, "SPARE_BYTES", 0)
    zeros, packed = bytes(5_000_000), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mask.png", zeros)
    for content, status in ((packed.getvalue(), 400), (zeros, 413)):
        body = {"name": "Net", "files": SimpleUploadedFile("net.zip", content)}
        reply = client.post(link, body, headers={"accept": "application/json"})
        assert reply.status_code == status
        assert "comes to 5 MB, and the limit for these frames is 3 MB" in reply.text
    assert not Upload.objects.exists()


def test_a_baseline_file_plans_the_next_study_as_the_admin_does(study, evaluate, admin_client, capsys):
    refresh(study)
    page = admin_client.get("/admin/studies/small/results/planning/?half_width=8&power=90&advantage=10")
    capsys.readouterr()
    standalone.run("plan", ["baseline.json", "--half-width", "8", "--power", "90", "--advantage", "10"])
    printed = [tuple(map(int, line.split())) for line in capsys.readouterr().out.splitlines()[-6:]]
    assert printed == page.context["rows"]
    assert printed[0][1] > printed[-1][1] > 0
    assert page.context["why"] == ""
    page = admin_client.get("/admin/studies/small/results/planning/?advantage=10&errs_as_readers=on")
    standalone.run("plan", ["baseline.json", "--advantage", "10", "--errs-as-readers"])
    milder = [tuple(map(int, line.split())) for line in capsys.readouterr().out.splitlines()[-6:]]
    assert milder == page.context["rows"]
    cautious = admin_client.get("/admin/studies/small/results/planning/?advantage=10").context["rows"]
    assert milder[-1][2] < cautious[-1][2]
    standalone.run("plan", ["baseline.json", "--advantage", "45"])
    assert "would pass 100% in sensitivity, so 100% is used" in capsys.readouterr().err
    with pytest.raises(InputError, match="at least 5 readers"):
        standalone.run("plan", ["baseline.json", "--group", "<200"])
