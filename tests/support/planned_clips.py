"""A study of clips that is built in the admin and read with planned clicks, on a desktop and a phone."""

import shutil
from ast import literal_eval

import numpy as np
import pytest
from PIL import Image

from tests.support.browsers import DESKTOP, PHONE, Person
from tests.support.planned import deepest_points
from tests.support.studies import read_csv

# Each device's seconds to react, and which lesions it sees: all, or every second one.
READERS = {"desktop": (DESKTOP, 0.4, 1), "phone": (PHONE, 0.8, 2)}
# The second comes too soon after the first to count.
FALSE_POINTS, FALSE_ALARMS = {0.3: (100, 100), 0.9: (200, 100), 2.3: (100, 200)}, 2
ORDER = "[Stimulus.objects.get(id=id).name for id in Reading.objects.order_by('id').last().order]"


class ClipPlan:
    """Made from the source's own files: clips.csv, and a mask for each video frame of a clip with one lesion."""

    def __init__(self, source):
        rows = read_csv(source / "clips.csv")
        self.source, self.fps = source, float(rows[0]["fps"])
        self.minutes = sum(int(row["length"]) for row in rows) / self.fps / 60
        self.clear = [row["clip"] for row in rows if row["lesions"] == "0"]
        self.masks = {
            folder.name: sorted(folder.iterdir(), key=lambda file: int(file.stem))
            for folder in sorted((source / "masks").iterdir())
        }
        self.first = {
            name: next(at for at, file in enumerate(files) if np.count_nonzero(Image.open(file)) >= 50)
            for name, files in self.masks.items()
        }

    def marks(self, clip, delay, step):
        if clip in list(self.masks)[::step]:
            at = self.first[clip] + round(delay * self.fps)
            return [(*np.add(deepest_points(self.masks[clip][at])[0], 0.5).tolist(), at)]
        return [(*place, round(t * self.fps)) for t, place in FALSE_POINTS.items() if clip == self.clear[0]]


def build(researcher, plan, folder):
    """From the list of studies to two personal links."""
    researcher.upload_frames(shutil.make_archive(folder / "clips", "zip", plan.source), "Check the clips")
    researcher.press("Open the study")
    researcher.page.get_by_label("How many").fill("2")
    researcher.press("Make personal links")
    researcher.sees("2 personal links")
    return [field.input_value() for field in researcher.page.locator(".copy input").all()]


def read(plan, links, new_page, installation):
    """By device and clip, the video frame on which its lesion was clicked. A busy machine may drop the planned one."""
    clicked = {}
    for link, (device, (screen, delay, step)) in zip(links, READERS.items(), strict=True):
        person = Person(new_page(screen), link, touch=device == "phone").get_ready()
        order = literal_eval(installation.ask(ORDER))
        marks = [plan.marks(clip, delay, step) for clip in order]
        person.press("Start")
        without_input = 0
        for number, (clip, own) in enumerate(zip(order, marks, strict=True), 1):
            if without_input == 3:
                person.sees("Still there?")
                person.press("Continue")
            without_input = 0 if own else without_input % 3 + 1
            seen = person.look(number, own, fps=plan.fps)
            if seen and clip in plan.masks:
                clicked[device, clip] = seen[0].video_frame
        person.is_thanked()
        person.page.close()
    return clicked


def check(researcher, plan, clicked):
    readers = {row["reader"]: row for row in read_csv(researcher.download("readers.csv"))}
    assert sorted((row["device"], row["status"]) for row in readers.values()) == [
        (device, "included") for device in READERS
    ]
    for row in readers.values():
        tp = len(list(plan.masks)[:: READERS[row["device"]][2]])
        planned = {"tp": tp, "fn": len(plan.masks) - tp, "fp": FALSE_ALARMS, "tn": len(plan.clear) - 1}
        assert {name: int(row[name]) for name in planned} == planned, row
        assert float(row["alarms_per_minute"]) == pytest.approx(FALSE_ALARMS / plan.minutes, abs=1e-5)
    reactions = read_csv(researcher.download("reactions.csv"))
    assert len(reactions) == len(READERS) * len(plan.masks)
    found = {
        (readers[row["reader"]]["device"], row["clip"]): float(row["seconds"])
        for row in reactions
        if row["found"] == "true"
    }
    assert found == pytest.approx({key: (at - plan.first[key[1]]) / plan.fps for key, at in clicked.items()})
    return found
