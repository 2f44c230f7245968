"""Small studies whose right answers can be worked out by eye."""

import csv
from copy import deepcopy

import numpy as np
from PIL import Image

from scoring.files.sources import read_source

# Lesions as left, top, right, bottom, in fractions of the frame.
LEFT, RIGHT = (0.2, 0.4, 0.3, 0.6), (0.7, 0.4, 0.8, 0.6)
PLAN = {"polyp-one": [LEFT], "polyp-two": [LEFT, RIGHT], "clear-a": [], "clear-b": []}
# Most tests begin with the same few sources, which need reading only once.
_read = {}


def write_source(folder, plan=PLAN, size=(640, 360)):
    width, height = size
    for part in ("images", "masks"):
        (folder / part).mkdir(parents=True)
    for index, (name, lesions) in enumerate(plan.items()):
        mask = np.zeros((height, width), np.uint8)
        for left, top, right, bottom in lesions:
            mask[round(top * height) : round(bottom * height), round(left * width) : round(right * width)] = (
                255
            )
        exif = Image.Exif()
        exif[0x010E] = f"secret note on {name}"
        Image.new("RGB", size, (200, 90 + 4 * index % 100, 80)).save(
            folder / "images" / f"{name}.jpg", exif=exif
        )
        Image.fromarray(mask).save(folder / "masks" / f"{name}.png")
    return folder


def make_study(folder, plan=PLAN, size=(640, 360), slug="small", opened=True, design="single", **settings):
    # Here, so that the benchmarks can use this module without Django.
    from survey.studies.importing import import_study

    source, key = write_source(folder / slug, plan, size), repr((plan, size))
    if key not in _read:
        _read[key] = list(read_source(source))
    study = import_study(deepcopy(_read[key]), slug, design=design)
    for name, value in settings.items():
        setattr(study, name, value)
    study.save()
    return open_as_made(study) if opened else study


def open_as_made(study):
    from django.utils import timezone

    from survey.studies.lifecycle import open_study

    if study.design != "single":
        # As if opened before, so that a test can add the prompts or teaching frames afterwards.
        study.opened_at = timezone.now()
        study.save()
    open_study(study)
    return study


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
