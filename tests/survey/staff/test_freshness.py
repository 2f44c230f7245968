"""One rule for every way out: nothing behind passes as current, and nothing erased passes at all."""

import io
import json
import re
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.utils import timezone

from scoring.errors import InputError
from survey.baselines import publishing as baselines
from survey.imports.storing import remove_imported
from survey.jobs.models import Job
from survey.jobs.worker import drain
from survey.readings import exclusions
from survey.readings.models import Reading, Trial
from survey.readings.withdrawal import withdraw
from survey.results import computing, freshness
from survey.results.freshness import Freshness
from survey.results.models import Layer
from survey.studies import mask_versions
from survey.studies.blanking import blank
from tests.support.bodies import trial_body
from tests.support.jobs import as_another_process, result, sweep
from tests.support.protocol import ApiReader, add_readers
from tests.support.studies import read_csv

pytestmark = pytest.mark.layers

HOME = "/admin/studies/small/"
READERS = f"{HOME}download/readers.csv"
HIT = {"polyp-one": [(160, 180)]}


def finished(study, clicks=HIT):
    reader = ApiReader(study).begin().read(clicks)
    reader.name = reader.reading.participant.name
    return reader


def report(study):
    """Every layer, as after a visit to the results."""
    Freshness.of(study, Layer.FILES).request()
    drain()


def waits(reply):
    return not reply.streaming and b"starts by itself" in reply.content


def once_after(monkeypatch, module, name, interruption):
    """Run `interruption` when that function first returns."""
    original = getattr(module, name)

    def interrupted(*arguments, **options):
        monkeypatch.setattr(module, name, original)
        value = original(*arguments, **options)
        with as_another_process():
            interruption()
        return value

    monkeypatch.setattr(module, name, interrupted)


def test_a_download_waits_for_answers_stored_before_it_but_not_for_later_ones(study, admin_client):
    report(study)
    name = finished(study).name
    waiting = admin_client.get(READERS).url
    assert waits(admin_client.get(waiting))
    drain()
    later = finished(study).name
    file = admin_client.get(waiting).getvalue().decode()
    assert (name in file, later in file) == (True, False)
    # That wait is over, so its address asks anew.
    assert waits(admin_client.get(waiting, follow=True))


@pytest.mark.parametrize("query", ["since=0", "revision=0", "revision=1", "revision=1&earlier", "earlier"])
def test_no_address_asks_for_less_than_the_present_revision(study, admin_client, query):
    report(study)
    finished(study)
    assert waits(admin_client.get(f"{READERS}?{query}", follow=True))


@pytest.mark.parametrize("erasure", ["withdrawal", "blank"])
def test_after_an_erasure_no_way_out_gives_the_earlier_result(study, admin_client, erasure):
    reader = finished(study)
    report(study)
    frame = study.frames.get(name="polyp-one").id
    figure = next(name for name in result().files if name.endswith(".svg"))
    finished(study)
    addresses = [READERS, f"{HOME}download/report.html", f"{HOME}results/gallery/{frame}.svg"]
    earlier = [f"{admin_client.get(address).url}&earlier" for address in addresses]
    assert "as it was on" in admin_client.get(earlier[0].removesuffix("&earlier")).text
    assert reader.name.encode() in admin_client.get(earlier[0]).getvalue()
    shown = [f"{HOME}results/figures/{figure}", f"{HOME}results/gallery/{frame}.jpg"]
    for address in shown:
        assert admin_client.get(address).getvalue()
    for address in ("results/", "results/baseline/"):
        assert "33.3" in admin_client.get(HOME + address).text

    if erasure == "withdrawal":
        withdraw(reader.invitation)
    else:
        blank(study, study.frames, [0, 0, 0.5, 0.5])
    for address in earlier:
        page = admin_client.get(address, follow=True)
        assert (waits(page), "as it was on" in page.text) == (True, False)
    assert [admin_client.get(address).status_code for address in shown] == [404, 404]
    for address in ("results/", "results/baseline/", f"results/gallery/{frame}/"):
        page = admin_client.get(HOME + address).text
        assert (bool(re.search(r"33\.3(3<|%)", page)), "being updated" in page) == (False, True)


def test_a_heat_map_waits_as_other_downloads_do_and_keeps_its_filter(study, admin_client):
    reader = finished(study)
    finished(study)
    report(study)
    address = f"{HOME}results/gallery/{study.frames.first().id}.svg?device=desktop"
    assert "2 readers, desktop" in admin_client.get(address).text
    admin_client.post(f"{HOME}readings/{reader.reading.id}/exclude/", {"reason": "A colleague"})
    waiting = admin_client.get(address).url
    assert waits(admin_client.get(waiting))
    drain()
    assert "1 reader, desktop" in admin_client.get(waiting).text


def test_a_clock_that_was_fast_freezes_nothing(study, admin_client, monkeypatch, tmp_path):
    later = timezone.now() + timedelta(hours=1)
    with monkeypatch.context() as fast:
        fast.setattr(timezone, "now", lambda: later)
        call_command("export", "small", tmp_path / "out", stdout=io.StringIO(), stderr=io.StringIO())
        study.results_changed()
    drain()
    assert not Job.objects.exists()
    name = finished(study).name
    assert Freshness.of(study).updating
    drain()
    assert not Freshness.of(study).updating
    waiting = admin_client.get(READERS).url
    drain()
    assert name.encode() in admin_client.get(waiting).getvalue()


def test_a_lost_job_or_file_is_made_up_for(study, admin_client):
    name = finished(study).name
    Job.objects.all().delete()
    assert "being updated" in admin_client.get(f"{HOME}results/").text
    report(study)
    default_storage.delete(result().files["readers.csv"])
    waiting = admin_client.get(READERS).url
    drain()
    assert name.encode() in admin_client.get(waiting).getvalue()


def test_a_download_follows_a_result_that_is_replaced_under_it(
    study, admin_client, monkeypatch, django_capture_on_commit_callbacks
):
    def replace():
        with django_capture_on_commit_callbacks(execute=True):
            computing.refresh(study)

    report(study)
    once_after(monkeypatch, Freshness, "of", replace)
    assert b"experience,n,tp" in admin_client.get(f"{HOME}download/groups.csv").getvalue()


def test_an_unfinished_reading_s_trials_reach_a_download_and_in_time_the_results(study, admin_client):
    def trials():
        file, _ = freshness.open_file(study, "trials.csv")
        with file:
            return len(file.readlines()) - 1

    reader = ApiReader(study).begin()
    report(study)
    reader.post("trial", trial_body(1))
    assert waits(admin_client.get(f"{HOME}download/trials.csv", follow=True))
    drain()
    reader.post("trial", trial_body(2))
    sweep()
    report(study)
    assert trials() == 1
    Trial.objects.update(received_at=timezone.now() - timedelta(minutes=3))
    sweep()
    report(study)
    assert trials() == 2


def test_a_withdrawal_during_an_export_is_not_in_it(study, monkeypatch, tmp_path):
    leaving, staying = finished(study), finished(study)
    once_after(monkeypatch, computing, "write_all", lambda: withdraw(leaving.invitation))
    computing.refresh(study, copy_to=tmp_path)
    assert [row["reader"] for row in read_csv(tmp_path / "readers.csv")] == [staying.name]
    assert [result(layer).summary["flow"]["included"] for layer in Layer] == [1, 1, 1]


def test_an_older_analysis_does_not_replace_a_newer_one(study, monkeypatch):
    once_after(monkeypatch, computing, "write_all", lambda: (finished(study), computing.refresh(study)))
    computing.refresh(study)
    assert [result(layer).summary["flow"]["included"] for layer in Layer] == [1, 1, 1]


def test_a_withdrawal_during_publishing_is_not_in_the_baseline(study, monkeypatch):
    leaving, _ = finished(study), finished(study)
    once_after(monkeypatch, baselines, "analyse", lambda: withdraw(leaving.invitation))
    published, _ = baselines.publish(study, "test")
    assert [
        len(group["readers"]) for group in json.loads(published.content)["groups"] if group["readers"]
    ] == [1]


def test_a_mask_corrected_during_publishing_is_in_the_baseline(study, monkeypatch, tmp_path):
    finished(study)
    proposal = mask_versions.propose(
        study.frames.get(name="clear-a"), tmp_path / "small/masks/polyp-one.png", "m.png", "test"
    )
    once_after(
        monkeypatch,
        baselines,
        "analyse",
        lambda: mask_versions.accept(proposal.stimulus, proposal.id, "test"),
    )
    published, _ = baselines.publish(study, "test")
    assert sum(frame["lesions"] for frame in json.loads(published.content)["frames"]) == 4


def test_the_margin_changes_only_with_a_baseline_that_is_published_and_written(study, tmp_path):
    def margin_after(file):
        call_command("publish_baseline", "small", file, margin=20, stdout=io.StringIO())

    with pytest.raises(InputError, match="no complete reading"):
        margin_after(tmp_path / "b.json")
    finished(study)
    (tmp_path / "unwritable.json").symlink_to(tmp_path / "missing" / "b.json")
    with pytest.raises(FileNotFoundError):
        margin_after(tmp_path / "unwritable.json")
    study.refresh_from_db()
    assert (study.margin, study.publications.count()) == (5, 0)
    margin_after(tmp_path / "b.json")
    study.refresh_from_db()
    assert (study.margin, json.loads((tmp_path / "b.json").read_text())["margin"]) == (20, 20)


def test_a_withdrawal_leaves_nothing_about_the_reader_in_the_log(study, admin_client):
    reader = finished(study)
    admin_client.post(f"{HOME}readings/{reader.reading.id}/exclude/", {"reason": "Wrote to say she guessed"})
    exclusions.set_run_exclusion(
        reader.reading.participant.browsers.get().calibration, "She guessed here too", "test"
    )
    assert study.audit.filter(action__contains="guessed").count() == 2
    for _ in range(2):
        withdraw(reader.invitation)
    log = " ".join(study.audit.values_list("action", flat=True))
    assert (reader.name in log, "guessed" in log, log.count("Withdrew")) == (False, False, 1)
    assert not Reading.objects.exists()


def test_removed_imports_leave_nothing_about_their_readers_in_the_log(study):
    add_readers(study, [("1", ">1000", "desktop", HIT)])
    exclusions.exclude(study.participants.get(), "Was unwell that day", "test")
    live = finished(study)
    exclusions.exclude(live.reading.participant, "1 of our own team", "test")
    remove_imported(study, "test")
    log = " ".join(study.audit.values_list("action", flat=True))
    assert ("unwell" in log, "1 of our own team" in log) == (False, True)


def test_an_abandoned_wait_asks_anew(study, admin_client, monkeypatch):
    reader = finished(study)
    abandoned = admin_client.get(READERS).url
    drain()
    exclusions.exclude(reader.reading.participant, "A colleague", "test")
    later = timezone.now() + timedelta(minutes=6)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert waits(admin_client.get(abandoned, follow=True))


def test_a_baseline_gets_no_margin_that_its_page_did_not_show(study, admin_client):
    finished(study)
    baselines.set_margin(study, 20, "another tab")
    page = admin_client.post(f"{HOME}benchmark/publish/", {"margin": "5", "initial-margin": "5"}, follow=True)
    drain()
    assert ("changed to 20" in page.text, study.publications.count()) == (True, 0)
    admin_client.post(f"{HOME}benchmark/publish/", {"margin": "20.0", "initial-margin": "20"})
    drain()
    assert json.loads(study.publications.get().content)["margin"] == 20
