"""Making and changing the truth: drawing, experts' masks, blanking, and cutting from a procedure."""

import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image, ImageChops

from benchmarks.growth.scenes.uploading import as_upload, zipped
from benchmarks.growth.walk import OF_A_STUDY, Walk, admin
from survey.studies.models import Study
from tests.support.outlining import drawing_body, rectangle, stroke
from tests.support.recordings import record

SQUARE = [stroke("add", rectangle(100, 100, 200, 200))]
VIDEO_FRAMES_PER_STIMULUS = 10


def _editor_config(walk: Walk, address: str) -> Any:
    scripts = re.findall(r'type="application/json">(.*?)</script>', walk.get(address).text, re.DOTALL)
    return next(config for config in map(json.loads, scripts) if "list" in config)


def _draw(walk: Walk, page: str) -> None:
    first = walk.call(_editor_config(walk, page)["list"])["frames"][0]
    walk.call(first["save"], drawing_body(SQUARE))


def _editable_copy(walk: Walk) -> Study:
    """A copy keeps the prompting model, which fixes its frames."""
    (draft := walk.copy()).model_runs.all().delete()
    return draft


def _bare_copy(walk: Walk) -> Study:
    (draft := _editable_copy(walk)).stimuli.update(reference=None)
    return draft


def correcting(walk: Walk) -> None:
    study, frame = walk.study, walk.study.frames[0]
    if study.has_clips:
        config = _editor_config(walk, admin(study, f"clips/{frame.id}/outline/"))
        edits = [{"lesion": 2, "video_frame": at, "strokes": SQUARE} for at in (3, 20)]
        [draft] = walk.call(config["list"])["frames"]
        walk.call(config["preview"], {"strokes": edits})
        walk.call(draft["save"], drawing_body(edits))
    else:
        _draw(walk, page := admin(study, f"frames/{frame.id}/draw/"))
        mask = next((walk.case.folder / "source/masks").glob(f"{frame.name}.*"))
        walk.post(page.replace("draw", "mask"), {"mask": as_upload(mask)})


def drawing(walk: Walk) -> None:
    if walk.study.has_clips:
        return
    draft = _bare_copy(walk)
    _draw(walk, admin(draft, "draw/"))
    walk.submit(admin(draft, "experts/"), "name", {"name": "A simulated expert"})
    walk.get(link := draft.experts.get().get_absolute_url())
    first = walk.call(f"{link}frames")["frames"][0]
    walk.get(link + first["picture"])
    walk.call(link + first["save"], drawing_body(SQUARE))
    for action in ("renew", "revoke"):
        walk.post(admin(draft, f"experts/{draft.experts.get().id}/{action}/"))


def experts(walk: Walk) -> None:
    """Two simulated experts have outlined every frame, a few pixels apart."""
    if walk.study.has_clips:
        return
    draft = _bare_copy(walk)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "outlines")
        shutil.copytree(walk.case.folder / "source/masks", folder / "experts/first")
        (folder / "experts/second").mkdir()
        for file in (folder / "experts/first").iterdir():
            shifted = ImageChops.offset(Image.open(file), 3)
            shifted.save(folder / "experts/second" / f"{file.stem}.png", compress_level=1)
        walk.post(admin(draft, "outlines/upload/"), {"files": zipped(folder)})
    walk.finish(draft)
    page = walk.get(admin(draft, "outlines/"))
    frame = admin(draft, f"outlines/{draft.frames[0].id}")
    walk.get(f"{frame}.svg")
    walk.submit(f"{frame}/", "state", {"choice": "majority"})
    walk.submit(page, "frames", {"frames": " ".join(re.findall(r'name="frames" value="(.*?)"', page.text))})
    walk.get(admin(draft))
    walk.get(admin(draft, "outlines/masks.zip?format=coco"))
    walk.post(admin(draft, "outlines/set-aside/"), {"expert": "second"})
    walk.post(admin(draft, "copy/"))


def blanking(walk: Walk) -> None:
    draft = walk.copy()
    corner = {"action": "all", "left": 0, "top": 0, "right": 5, "bottom": 5}
    walk.post(admin(draft, f"frames/{draft.frames[0].id}/blank/"), corner)
    walk.work()


def cutting(walk: Walk) -> None:
    with TemporaryDirectory() as scratch:
        video = record(Path(scratch, "procedure.mp4"), VIDEO_FRAMES_PER_STIMULUS * walk.case.frames)
        draft = _editable_copy(walk)
        # A large study of clips is full.
        draft.stimuli.last().delete()
        page = walk.post(admin(draft, "cutting/"), {"files": as_upload(video)}).url
    walk.work()
    cut = {"kind": "clip", "first": 100, "last": 149} if draft.has_clips else {"kind": "still", "at": 100}
    walk.post(f"{page}cut/", cut)
    walk.work()
    assert draft.procedures.get().cuts.get().stimulus
    walk.post(f"{page}case/", {"case": "Another"})
    walk.ask(draft, f"{OF_A_STUDY}cutting/")
