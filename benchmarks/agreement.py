"""The Outlines pages on frames of 1920×1080 with simulated outlines, and the agreement against Dice on PNG masks.

Usage: python -m benchmarks.agreement [FRAMES EXPERTS]
"""

import os
import sys
from functools import partial
from itertools import combinations, cycle, islice
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import django
import numpy as np

from benchmarks.measure import require, timed
from benchmarks.scoring import PAPER_DESIGN
from scoring.files.images.opening import decode_labels, display_jpeg, encode_labels
from scoring.rules.lesions import Truth, find_lesions
from survey.studies.synthetic import draw_frame

SIZE = (1920, 1080)
MOST_SHIFT = 8
TARGET = 2
PLAIN_FRAMES = 13


def simulated_outlines(experts: int) -> dict[int, list[Truth]]:
    """By a frame's number of lesions, its mask as shifted a little for each expert."""
    shifts = np.random.default_rng(0).integers(-MOST_SHIFT, MOST_SHIFT, (experts, 2))
    masks = {lesions: draw_frame(lesions, lesions, SIZE).marked for lesions in set(PAPER_DESIGN)}
    return {n: [find_lesions(np.roll(mask, shift, (0, 1))) for shift in shifts] for n, mask in masks.items()}


def plain_dice(files: list[bytes]) -> float:
    pairs = combinations([decode_labels(file) > 0 for file in files], 2)
    sums = [(np.count_nonzero(a & b), np.count_nonzero(a) + np.count_nonzero(b)) for a, b in pairs]
    return fmean(2 * shared / total if total else 1 for shared, total in sums)


def add_study(drawn: list[list[Truth]]) -> Any:
    from survey.studies import masks, outlines, storage
    from survey.studies.importing import create_study
    from survey.studies.models import Stimulus, Study

    study = create_study(Study(slug="simulated", title="Simulated", came_bare=True))
    with storage.storing("frames") as store:
        picture = {"image": store(display_jpeg(draw_frame(0, 1, SIZE).image), ".jpg"), "image_bytes": 0}
        frames = [
            masks.NewFrame(
                Stimulus(study=study, name=str(number), width=SIZE[0], height=SIZE[1], **picture),
                None,
                [outlines.new_outline(f"Simulated {n}", truth, "drawn") for n, truth in enumerate(own)],
            )
            for number, own in enumerate(drawn)
        ]
        masks.save_frames(frames)
    return study


def measure(frames: int, experts: int) -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    from survey.site.schema import migrate
    from survey.studies.agreement import agreement_of

    migrate()
    simulated = simulated_outlines(experts)
    design = list(islice(cycle(PAPER_DESIGN), frames))
    study = add_study([simulated[lesions] for lesions in design])
    found, ours = timed(partial(agreement_of, study))
    files = {lesions: [encode_labels(truth.labels) for truth in own] for lesions, own in simulated.items()}
    step = max(1, frames // PLAIN_FRAMES)
    dice, plain = timed(lambda: [plain_dice(files[lesions]) for lesions in design[::step]])
    plain *= frames / len(dice)
    print(f"{frames:,} frames, {experts} experts")
    print(f"  agreement, first time: {ours:.2f} s, against {plain:.1f} s (scaled from {len(dice)} frames)")
    targets = {
        "the same Dice": np.allclose([found[frame].dice or 0 for frame in sorted(found)[::step]], dice),
        f"{TARGET} times as fast": plain / ours >= TARGET,
    }
    client, page = Client(SERVER_NAME="localhost"), "/admin/studies/simulated/outlines/"
    client.force_login(User.objects.create_superuser("researcher"))
    frame = study.frames.all()[design.index(max(design))].id
    for name, address in {
        "Outlines page": "",
        "one frame": f"{frame}/",
        "one thumbnail": f"{frame}.svg",
    }.items():
        reply, seconds = timed(partial(client.get, page + address), 3)
        print(f"  {name}: {seconds:.2f} s")
        targets[f"{name} within a second"] = reply.status_code == 200 and seconds < 1
    _, seconds = timed(
        partial(client.post, f"{page}decide/", {"frames": tokens_of(study), "action": "majority"})
    )
    print(f"  the majority for every frame: {seconds:.1f} s")
    require(targets | {"every frame has its truth": not study.needs_outlines})


def tokens_of(study: Any) -> str:
    from survey.studies.frame_states import states_of

    return " ".join(state.token for state in states_of(study))


def main() -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ.update(POLYPSPOT_DATA=scratch, DJANGO_SETTINGS_MODULE="survey.site.settings")
        django.setup()
        measure(*map(int, sys.argv[1:] or (65, 3)))


if __name__ == "__main__":
    main()
