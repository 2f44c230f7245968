"""Uploading the case's own frames, models, readings and tables."""

import csv
import io
import shutil
from collections.abc import Callable
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks.growth.walk import OF_A_STUDY, Walk, admin
from survey.ai.outside_teams import neutral_frames
from survey.imports.storing import remove_imported
from survey.studies.creating import create_draft
from survey.studies.models import Study
from tests.support.logos import logo_file


def as_upload(path: Path) -> SimpleUploadedFile:
    return SimpleUploadedFile(path.name, path.read_bytes())


def zipped(folder: Path) -> SimpleUploadedFile:
    archive = Path(shutil.make_archive(str(folder), "zip", folder))
    upload = as_upload(archive)
    archive.unlink()
    return upload


def _changed(table: Path, change: Callable[..., list[object]]) -> SimpleUploadedFile:
    header, *rows = csv.reader(table.read_text().splitlines())
    csv.writer(text := io.StringIO()).writerows([header, *(change(*row) for row in rows)])
    return SimpleUploadedFile(table.name, text.getvalue().encode())


def new_study(walk: Walk) -> None:
    source = zipped(walk.case.folder / "source")
    walk.submit("/admin/new/", "title", {"files": source})
    walk.finish(study := Study.objects.latest("id"))
    walk.get(admin(study))
    walk.post(admin(study, "delete/"))
    source.seek(0)
    walk.post(admin(create_draft("Empty", walk.team, walk.root), "upload/"), {"files": source})


def tables(walk: Walk) -> None:
    draft = walk.copy()
    details = walk.case.folder / "source" / f"{draft.noun}s.csv"
    draft.stimuli.update(case="", metadata={})
    walk.post(admin(draft, "cases/"), {"table": as_upload(details)})
    walk.post(admin(draft, "frames/table/"), {"table": as_upload(details)})


def model(walk: Walk) -> None:
    study, file = walk.study, walk.case.folder / "model-1.csv"
    walk.post(admin(study, "results/models/"), {"name": "Sent", "threshold": 0.5, "files": as_upload(file)})
    walk.finish(study)
    walk.post(f"/api/v1/studies/{study.slug}/models/", {"name": "By token", "files": as_upload(file)})
    walk.ask(study, f"{OF_A_STUDY}uploads/", "/api/v1/studies/<slug:slug>/uploads/")
    names = {frame.name: neutral for neutral, frame in neutral_frames(study).items()}
    table = _changed(file, lambda name, *rest: [names[name], *rest])
    walk.post(f"/t/{walk.tokens['t']}/", {"name": "Outside", "files": table})
    walk.finish(study)
    walk.post(admin(study, "benchmark/publish/"), {"margin": 5, "publish": ""})
    walk.work()
    walk.post(admin(study, "benchmark/public/"), {"public": "yes"})
    walk.ask(study, "/baselines/", "/t/<slug:token>/waiting")
    walk.get(f"/t/{walk.tokens['t']}/")


def misread_model(walk: Walk) -> None:
    """Its rows count from the bottom, so the upload asks before it is stored."""
    study = walk.study
    heights = dict(study.stimuli.values_list("name", "height"))
    file = walk.case.folder / "model-1.csv"
    table = _changed(file, lambda name, x, y, *rest: [name, x, heights[name] - float(y), *rest])
    walk.post(page := admin(study, "results/models/"), {"name": "Flipped", "threshold": 0.5, "files": table})
    walk.work()
    upload = admin(study, f"uploads/{study.uploads.latest('id').id}/")
    walk.get(f"{upload}preview.jpg")
    walk.submit(page, "question", {"choice": 0})
    walk.finish(study)
    walk.post(f"{upload}dismiss/")


def readings(walk: Walk) -> None:
    study = walk.study
    remove_imported(study, "a benchmark")
    sent = walk.post(admin(study, "import/"), {"files": as_upload(walk.case.folder / "readings.csv")})
    walk.finish(study)
    walk.get(sent.url)


def qualtrics(walk: Walk) -> None:
    if not (export := walk.case.folder / "qualtrics.csv").exists():
        return
    address, files = admin(walk.study, "import/"), (export, export.with_name("map.csv"))
    dropped, kept = (walk.post(address, {"files": list(map(as_upload, files))}).url for _ in range(2))
    walk.post(f"{dropped}discard/")
    walk.submit(kept, "checked", {"checked": "on"})
    walk.finish(walk.study)


def logo(walk: Walk) -> None:
    """The study is open, so this is a correction."""
    study = walk.study
    given = {"institution": "A hospital", "logo": logo_file()}
    review = walk.post(admin(study, "design/branding/"), given, answers=200)
    walk.submit(review, "proposal", {"reason": "The logo was missing"})
    study.refresh_from_db()
    walk.get(f"/logos/{Path(study.logo.name).name}")
