"""Asking every route of a built case, in this process. It needs Django set up, and leaves the database as it was."""

import json
import logging
from importlib import import_module
from pathlib import Path

from benchmarks.growth.cases import Case
from benchmarks.growth.meter import undone
from benchmarks.growth.scenes import accounts, designing, outlining, reading, recruiting, uploading
from benchmarks.growth.walk import Walk, admin
from survey.readings.drawn_images import practice_jpeg

SCENES = [
    *(uploading.new_study, uploading.tables, uploading.model, uploading.misread_model),
    *(uploading.readings, uploading.qualtrics, uploading.logo),
    *(outlining.correcting, outlining.drawing, outlining.experts, outlining.blanking, outlining.cutting),
    *(designing.designing, designing.correcting_words),
    *(recruiting.contacts, recruiting.mailing, recruiting.excluding),
    *(accounts.members, accounts.system, reading.piloting),
]


def measure(case: Case, file: Path) -> None:
    logging.disable(logging.WARNING)
    # A server does these once.
    practice_jpeg()
    for module in ("ndimage", "spatial", "special", "stats"):
        import_module(f"scipy.{module}")
    with undone():
        walk = Walk(case)
        walk.ask(walk.study, "/")
        spot = f"results/gallery/{walk.study.frames[0].id}/spot.jpg?x=99&y=99"
        walk.get(admin(walk.study, spot + "&video_frame=9" * walk.study.has_clips))
        with undone():
            walk.post(admin(walk.study, "retry/"))
        # Much of the admin is only for a draft.
        walk.ask(walk.copy(), "/admin/studies/")
        for scene in SCENES:
            with walk.scene(scene.__name__.replace("_", " ")):
                scene(walk)
        reading.take_part(walk)
    file.write_text(json.dumps(walk.notes.costs))
