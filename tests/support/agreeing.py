"""Studies without truth, and simulated experts' outlines whose agreement can be worked out by eye."""

import numpy as np
from PIL import Image

from scoring.files.sources import read_source
from scoring.rules.lesions import find_lesions
from survey.studies import frame_states, outlines
from survey.studies.importing import import_study

SIZE = (160, 90)
# Boxes as left, top, right and bottom, in pixels.
BOX, SHIFTED, ELSEWHERE = (20, 20, 60, 60), (30, 20, 70, 60), (100, 20, 140, 60)


def labels_with(*boxes):
    """Each box is a lesion of its own, also where it touches another."""
    labels = np.zeros(SIZE[::-1], np.uint8)
    for number, (left, top, right, bottom) in enumerate(boxes, 1):
        labels[top:bottom, left:right] = number
    return labels


def truth_with(*boxes):
    return find_lesions(labels_with(*boxes))


def make_bare_study(folder, names="abcd", size=SIZE, slug="bare", **settings):
    """A draft whose frames have no masks."""
    for index, name in enumerate(names):
        path = folder / slug / "images" / f"{name}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", size, (200, 90 + 9 * index, 80)).save(path)
    return import_study(read_source(folder / slug), slug, **settings)


def outline(study, frame, **boxes_by_expert):
    for expert, boxes in boxes_by_expert.items():
        outlines.add_expert_outline(study.stimuli.get(name=frame), expert, truth_with(*boxes), "drawn")


def state_of(study, frame):
    return next(state for state in frame_states.by_disagreement(study) if state.frame.name == frame)
