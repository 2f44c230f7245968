"""A study of clips from a zip to its planned results, through the admin and the reader's page alone."""

import numpy as np
import pytest
from PIL import Image

from tests.support import planned_clips
from tests.support.browsers import sign_in
from tests.support.clips import FPS, LENGTH, LOWER, tracks_of, write_video
from tests.support.networks import GREEN, RED, write_network
from tests.support.researcher import Researcher
from tests.support.studies import read_csv

CLIPS = {"early": [(5, 24, 40)], "late": [LOWER], "clear": []}


def write_clips(folder):
    for name, lesions in CLIPS.items():
        masks = [labels > 0 for labels in map(tracks_of(lesions).labels, range(LENGTH))]
        pictures = (np.where(mask[..., None], GREEN, RED).astype(np.uint8) for mask in masks)
        write_video(folder / "clips" / f"{name}.mp4", pictures)
        for number, mask in enumerate(masks if lesions else [], 1):
            (folder / "masks" / name).mkdir(parents=True, exist_ok=True)
            Image.fromarray(mask).save(folder / "masks" / name / f"{number}.png")
    rows = [f"{name},of-{name},{FPS},{len(lesions)},{LENGTH}\n" for name, lesions in CLIPS.items()]
    (folder / "clips.csv").write_text("clip,case,fps,lesions,length\n" + "".join(rows))
    return folder


@pytest.mark.long
def test_clips_give_the_planned_counts_and_reaction_times_beside_a_network(installation, new_page, tmp_path):
    plan = planned_clips.ClipPlan(write_clips(tmp_path / "source"))
    with installation.serving() as printed:
        researcher = Researcher(sign_in(new_page(), printed))
        links = planned_clips.build(researcher, plan, tmp_path)
        researcher.upload_network(write_network(tmp_path), "unit")
        researcher.confirm_network()
        clicked = planned_clips.read(plan, links, new_page, installation)
        assert len(planned_clips.check(researcher, plan, clicked)) == 3
        [model] = read_csv(researcher.download("models.csv"))
    assert [int(model[name]) for name in ("tp", "tn", "fp", "fn")] == [2, 1, 0, 0]
