"""Synthetic files for a case, and what no command can add to its study. It needs Django set up."""

import csv
import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.growth.cases import FRAMES, MODELS, SLUG, Case
from benchmarks.studies import DEVICE_SHARES, GROUPS, synthetic_source
from scoring.rules.calibration import DEVICES
from survey.demo.readers import near
from survey.readings import field_editing
from survey.readings.models import Participant
from survey.recruiting import contacts
from survey.recruiting.addresses import Person
from survey.studies.clips import read_tracks
from survey.studies.models import Stimulus, Study
from tests.support import clips
from tests.support.questions import AGREEMENT, ask

CENTRES = [f"Centre {number}" for number in range(1, 9)]
DIAGNOSES = ("adenoma", "hyperplastic")
# The lesions of successive clips. Only the second clip has two.
PLANS = [[clips.UPPER], [clips.LOWER], [], []]
Row = Sequence[Any]


def _write(path: Path, header: Row, rows: Iterable[Row]) -> None:
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(header)
        table.writerows(rows)


def write_source(case: Case, given: Path | None) -> None:
    """`given` has images/ and masks/, which are repeated up to the case's size."""
    (folder := case.folder / "source").mkdir()
    names = [f"f{number:04}" for number in range(case.frames)]
    if case.design.clips:
        _write_clips(folder, names)
    else:
        if not given and not (given := case.root / "synthetic").exists():
            synthetic_source(given)
        for part in ("images", "masks"):
            (folder / part).mkdir()
            files = sorted((given / part).iterdir())
            for at, name in enumerate(names):
                file = files[at % len(files)]
                shutil.copyfile(file, folder / part / f"{name}{file.suffix}")
    noun = "clip" if case.design.clips else "frame"
    header = [noun, "case", "modality", "size", "histology", "role", *["lesions"] * case.design.clips]
    _write(folder / f"{noun}s.csv", header, (_details(case, *one) for one in enumerate(names)))


def _details(case: Case, at: int, name: str) -> Row:
    # The pictures repeat, and one that teaches cannot also test.
    repeat, patient = at // FRAMES, at % FRAMES // 3
    role = "teaching" if case.design.name == "training" and patient % 10 == 0 else "study"
    # A clip without boxes must say that it has no lesion.
    lesions = ["" if PLANS[at % len(PLANS)] else 0] * case.design.clips
    return [
        name,
        f"case-{repeat}-{patient}",
        "WLE" if at % 5 else "NBI",
        2 + at % 7,
        DIAGNOSES[at % 2],
        role,
        *lesions,
    ]


def _write_clips(folder: Path, names: list[str]) -> None:
    """The boxes have no ids, so that a clip with two lesions has to be confirmed."""
    boxes = []
    for at, name in enumerate(names):
        lesions = [clips.UPPER, clips.LOWER] if at == 1 else PLANS[at % len(PLANS)]
        clips.write_video(folder / "clips" / f"{name}.mp4", clips.pictures_of(clips.tracks_of(lesions), at))
        for video_frame in range(clips.LENGTH):
            boxes += [(name, video_frame, *box) for one in lesions if (box := clips.box_of(one, video_frame))]
    _write(folder / "boxes.csv", ["clip", "video_frame", "xmin", "ymin", "xmax", "ymax"], boxes)


def _lesions(frame: Stimulus) -> list[list[tuple[float, ...]]]:
    """For each lesion, the places where it can be hit."""
    if not frame.study.has_clips:
        return [[(one["x"], one["y"])] for one in frame.lesions]
    tracks = read_tracks(frame)
    places = np.column_stack([tracks.rectangles.reshape(-1, 2, 2).mean(1), tracks.video_frame])
    return [
        [(x, y, int(at)) for x, y, at in places[tracks.lesion == one].tolist()]
        for one in np.unique(tracks.lesion)
    ]


class Clicker:
    """Finds four lesions in five, and errs on a quarter of the frames."""

    def __init__(self, study: Study) -> None:
        self.rng, self.has_clips, self.frames = np.random.default_rng(0), study.has_clips, list(study.frames)
        self.lesions = {frame.id: _lesions(frame) for frame in self.frames}

    def points(self, frame: Stimulus) -> list[tuple[float, ...]]:
        rng, size = self.rng, (frame.width, frame.height)
        aims = [own[rng.integers(len(own))] for own in self.lesions[frame.id] if rng.random() < 0.8]
        if rng.random() < 0.25:
            when = [int(rng.integers(clips.LENGTH))] * self.has_clips
            aims.append((*rng.uniform(0.15, 0.85, 2) * size, *when))
        return [(*near(rng, aim[:2], frame.width / 100, size), *aim[2:]) for aim in aims[:3]]


def _readings(case: Case, clicker: Clicker) -> Iterator[Row]:
    design, rng, groups = case.design, clicker.rng, np.repeat(list(GROUPS), list(GROUPS.values()))
    no_point = [("",) * (2 + design.clips)]
    for reader in range(case.readers):
        device = rng.choice(DEVICES, p=DEVICE_SHARES)
        who = (f"simulated-{reader}", groups[reader % len(groups)], device, CENTRES[reader % len(CENTRES)])
        for index, condition in enumerate(design.conditions):
            when = [condition] * bool(condition) + [1 + (reader + index) % 2] * (design.name == "crossover")
            for position, column in enumerate(rng.permutation(len(clicker.frames)).tolist(), 1):
                frame = clicker.frames[column]
                look = (*who, frame.name, position, round(rng.uniform(2, 10), 2), *when)
                rating, diagnosis = rng.integers(1, 6), [DIAGNOSES[rng.random() < 0.5], "high"]
                for point in clicker.points(frame) or no_point:
                    rated = [rating if point[0] != "" or design.rating == "frame" else ""]
                    yield *look, *point, *rated * bool(design.rating), *diagnosis * design.diagnosis


def _write_qualtrics(case: Case, clicker: Clicker) -> None:
    columns = [("Finished", "finished"), ("ResponseId", "_recordId"), ("Q1", "QID1"), ("Q2", "QID2")]
    tags, keys = [tag for tag, _ in columns], [{"ImportId": key} for _, key in columns]
    sizes = []
    for number, frame in enumerate(clicker.frames, 10):
        sizes.append((f"Q{number}", frame.name, frame.width, frame.height))
        tags += [f"Q{number}_1_x", f"Q{number}_1_y", "Timer_Page Submit"]
        keys += [{"ImportId": f"QID{number}", "point": 1, "coord": axis} for axis in "xy"]
        keys.append({"ImportId": f"QID{number + 10_000}_PAGE_SUBMIT"})
    rows: list[Row] = [tags, list(map(json.dumps, keys))]
    for reader in range(case.readers):
        rows.append(row := ["True", f"simulated-q{reader}", ">1000", "desktop"])
        for frame in clicker.frames:
            row += [*(map(int, points[0]) if (points := clicker.points(frame)) else ("", "")), 4.5]
    _write(case.folder / "qualtrics.csv", tags, rows)
    _write(case.folder / "map.csv", ["question", "frame", "width", "height"], sizes)


def write_answers(case: Case) -> None:
    """Models' boxes and readers' points for the imported study, which also gets questions and a field."""
    study, design = Study.objects.get(slug=SLUG), case.design
    ask(study, "role", "Your role?", choices=["Doctor", "Trainee", "Nurse"], required=False)
    ask(study, "years", "Years in practice?", "number", required=False)
    ask(
        study, "views", "About AI", "grid", AGREEMENT, ["It helps", "It tires"], stage="after", required=False
    )
    field_editing.add(study, "centre", CENTRES, "a benchmark")
    clicker, when = Clicker(study), ["video_frame"] * design.clips
    for model in range(MODELS):
        boxes = (
            (frame.name, *point, 30, 30, round(clicker.rng.uniform(0.3, 1), 3))
            for frame in clicker.frames
            for _ in range(clips.LENGTH if design.clips else 1)
            for point in clicker.points(frame)
        )
        header = [study.noun, "cx", "cy", *when, "width", "height", "score"]
        _write(case.folder / f"model-{model}.csv", header, boxes)
    header = ["reader", "experience", "device", "centre", study.noun, "position", "seconds"]
    header += ["condition"] * (len(design.conditions) > 1) + ["round"] * (design.name == "crossover")
    header += (
        ["x", "y", *when] + ["rating"] * bool(design.rating) + ["diagnosis", "confidence"] * design.diagnosis
    )
    _write(case.folder / "readings.csv", header, _readings(case, clicker))
    if case.kind == "single":
        _write_qualtrics(case, clicker)


def add_people(case: Case) -> None:
    """The readers' answers to the questions, and as many contacts as readers."""
    study, rng = Study.objects.get(slug=SLUG), np.random.default_rng(0)
    people = list(study.participants.all())
    for person in people:
        person.answers |= {
            "role": rng.choice(["Doctor", "Trainee", "Nurse"]).item(),
            "years": int(rng.integers(40)),
            "views": {row: rng.choice(AGREEMENT).item() for row in ("It helps", "It tires")},
        }
    Participant.objects.bulk_update(people, ["answers"], 200)
    contacts.add(study, [Person(f"reader-{at}@example.org") for at in range(case.readers)], "a benchmark")
