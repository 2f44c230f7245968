"""A design that is built in the admin and read with planned answers, on a desktop and a phone side by side."""

import shutil
from itertools import zip_longest

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from scipy import ndimage

from tests.support.browsers import DESKTOP, PHONE, Person
from tests.support.studies import read_csv

QUESTIONS = {
    "crossover": "Does AI help readers?",
    "second-look": "Do readers change their answer",
    "training": "Does training help readers?",
}
ROUNDS = {"Without AI": "unaided", "With AI": "aided", "First test": "pretest", "Second test": "posttest"}
FIRST = ("unaided", "pretest")
TRUE_RATING, FALSE_RATING = 3, 4
THUMBNAIL = """image => {
    const context = new OffscreenCanvas(32, 18).getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, 32, 18);
    return [...context.getImageData(0, 0, 32, 18).data];
}"""
END_WASHOUTS = "Reading.objects.exclude(opens_at=None).update(opens_at='2020-01-01T00:00Z')"


class Plan:
    """At first a reader finds every `step`th lesion, and marks one clear frame. Then they make no mistake."""

    def __init__(self, source, taught_case=None):
        self.source, self.taught_case = source, taught_case
        self.cases = {row["frame"]: row["case"] for row in read_csv(source / "frames.csv")}
        self.lesions, self.thumbnails = {}, {}
        for path in sorted((source / "images").iterdir()):
            small = Image.open(path).resize((32, 18), Image.Resampling.BOX).convert("RGBA")
            self.thumbnails[path.stem] = np.array(small, float).ravel()
            self.lesions[path.stem] = deepest_points(next((source / "masks").glob(f"{path.stem}*")))
        self.tested = [name for name in self.lesions if self.cases[name] != taught_case]
        self.all = [(name, point) for name in self.tested for point in self.lesions[name]]
        self.clear = [name for name in self.tested if not self.lesions[name]]

    def on_screen(self, person):
        seen = person.frame.evaluate(THUMBNAIL)
        return min(self.thumbnails, key=lambda name: np.abs(self.thumbnails[name] - seen).sum())

    def marks(self, frame, condition, step):
        if condition not in FIRST:
            return self.lesions[frame]
        return [point for name, point in self.all[::step] if name == frame] + [(300, 200)] * (
            frame == self.clear[0]
        )

    def counts(self, condition, step):
        tp, fp = (len(self.all[::step]), 1) if condition in FIRST else (len(self.all), 0)
        return {"tp": tp, "fn": len(self.all) - tp, "fp": fp, "tn": len(self.clear) - fp}

    def wafroc(self, condition, step):
        """A found lesion beats all but the one false point. A missed one ties with the frames left clear."""
        if condition not in FIRST:
            return 1
        own = [self.marks(name, condition, step) for name in self.tested if self.lesions[name]]
        whole = [self.lesions[name] for name in self.tested if self.lesions[name]]
        found = np.mean([len(some) / len(every) for some, every in zip(own, whole, strict=True)])
        return (found + (1 - found) / 2) * (1 - 1 / len(self.clear))


def deepest_points(mask):
    labels, count = ndimage.label(np.array(Image.open(mask).convert("RGB")).max(2) >= 128, np.ones((3, 3)))
    regions = [region for n in range(1, count + 1) if (region := labels == n).sum() >= 50]
    depths = (ndimage.distance_transform_cdt(np.pad(region, 1))[1:-1, 1:-1] for region in regions)
    return [tuple(float(at) for at in np.unravel_index(one.argmax(), one.shape)[::-1]) for one in depths]


def build(researcher, design, plan, maps, folder):
    """From the list of studies to two personal links. A crossover's readers also rate their points."""
    page = researcher.page
    researcher.upload_frames(shutil.make_archive(folder / "frames", "zip", plan.source), "Check the frames")
    researcher.follow("Choose a design")
    page.get_by_label(QUESTIONS[design]).check()
    researcher.press("Use this design")
    if design == "training":
        researcher.follow("Choose them")
        page.get_by_text(plan.taught_case, exact=True).check()
        researcher.press("Teach with these cases")
    else:
        researcher.follow("Choose the prompts")
        page.get_by_label("Model's name").fill("Net")
        page.get_by_label("A zip or files").set_input_files(shutil.make_archive(folder / "maps", "zip", maps))
        researcher.press("Add the model")
        researcher.sees("lesions have a prompt")
    if design == "second-look":
        page.get_by_label("Heat map", exact=True).check()
        researcher.press("Save")
    if design == "crossover":
        researcher.follow("Overview")
        researcher.follow("Change the task")
        page.get_by_label("each point").check()
        researcher.press("Save the task")
    researcher.follow("Texts and questions")
    # One reader's frame is on screen while the other answers.
    page.get_by_label("Seconds per frame").fill("60")
    researcher.press("Save limits and texts")
    researcher.follow("Overview")
    researcher.press("Open the study")
    page.get_by_label("How many").fill("2")
    researcher.press("Make personal links")
    researcher.sees("2 personal links")
    return [field.input_value() for field in page.locator(".copy input").all()]


def read_round(person, plan, design, step):
    """Yields after each frame, so that two readers share their waits."""
    expect(person.button("Start")).to_be_visible()
    title = person.page.get_by_role("heading").filter(visible=True).inner_text()
    condition = "teaching" if title == "Teaching" else ROUNDS.get(title, "unaided")
    person.press("Start")
    yield
    count = len(plan.lesions) - len(plan.tested) if condition == "teaching" else len(plan.tested)
    for number in range(1, count + 1):
        person.wait_for(number)
        frame = plan.on_screen(person)
        marks = plan.marks(frame, condition, step)
        expect(person.page.locator("#frame .prompts")).to_have_count(int(condition == "aided"))
        # Any quicker, and the reading is excluded as too fast.
        person.page.wait_for_timeout(500)
        rating = TRUE_RATING if plan.lesions[frame] else FALSE_RATING
        person.look(number, marks, [rating] * len(marks) * (design == "crossover"))
        if condition == "teaching":
            assert (f"Found: {len(marks)}" if marks else "shows no polyps") in person.leave_feedback()
        if design == "second-look":
            expect(person.page.locator("#frame.shown .prompts")).to_be_attached()
            expect(person.marks).to_have_count(len(marks))
            if marks and not plan.lesions[frame]:
                person.press("Remove")
            person.look(number, set(plan.marks(frame, "aided", step)) - set(marks))
        yield


def read(design, plan, links, new_page, installation):
    steps = {"desktop": 2, "phone": 3}
    people = [Person(new_page(DESKTOP), links[0]), Person(new_page(PHONE), links[1], touch=True)]
    for person in people:
        person.get_ready()
    for number in range({"crossover": 2, "second-look": 1, "training": 3}[design]):
        if design == "crossover" and number:
            for person in people:
                person.sees("Your next round opens on")
            assert installation.ask(END_WASHOUTS) == "2"
            for person in people:
                person.open()
                person.button("Continue").or_(person.button("Start")).wait_for()
                if person.button("Continue").is_visible():
                    person.press("Continue")
        rounds = (
            read_round(person, plan, design, step)
            for person, step in zip(people, steps.values(), strict=True)
        )
        list(zip_longest(*rounds))
    for person in people:
        person.is_thanked()
        person.page.close()
    return steps


def check(researcher, design, plan, steps):
    readers = read_csv(researcher.download("readers.csv"))
    assert len({(row["device"], row["condition"]) for row in readers if row["status"] == "included"}) == 4
    for row in readers:
        planned = plan.counts(row["condition"], steps[row["device"]])
        assert {name: int(row[name]) for name in planned} == planned, row
        if design == "crossover":
            assert abs(float(row["wafroc"]) - plan.wafroc(row["condition"], steps[row["device"]])) < 1e-6
    rows = read_csv(researcher.download("conditions.csv"))
    found = {row["metric"]: float(row["difference"]) for row in rows if row["experience"] == "all"}
    missed = np.mean([plan.counts("unaided", step)["fn"] for step in steps.values()])
    assert abs(found["sens"] - 100 * missed / len(plan.all)) < 1e-5 and found["fp"] == -1
    return found
