"""Simulated readers and a simulated model, so that the demo has results to show. They model nobody."""

import numpy as np

from scoring.rules.calibration import CARDS, DEVICES, HD
from scoring.rules.detections import DEFAULT_THRESHOLD, Detections, cut_scores
from scoring.rules.points import Point
from scoring.rules.tolerance import PAPER_ERRORS
from survey.imports.imported import Answer, ImportedReading
from survey.studies.models import Stimulus, Study, new_token

# Per group: readers, the chance of seeing a lesion, and the chance of clicking a decoy.
GROUPS = {"<200": (14, 0.70, 0.16), "200-1000": (16, 0.80, 0.11), ">1000": (30, 0.89, 0.08)}
DEVICE_SHARES = (0.3, 0.27, 0.08, 0.35)
QUITTING = 0.08
# The mean distance of a round Gaussian from its centre, in standard deviations.
MEAN_RADIUS = np.sqrt(np.pi / 2)


def simulate_readers(
    frames: list[Stimulus], decoys: dict[str, list[Point]], seed: int = 1
) -> list[ImportedReading]:
    rng = np.random.default_rng(seed)
    ease = {frame.id: rng.uniform(-0.2, 0.15) for frame in frames}
    readings: list[ImportedReading] = []
    for experience, (readers, sees, fooled) in GROUPS.items():
        for _ in range(readers):
            reading = ImportedReading(f"simulated-{len(readings) + 1:02}", experience)
            device = DEVICES[rng.choice(len(DEVICES), p=DEVICE_SHARES)]
            eager = rng.lognormal(0, 0.4)
            seen = rng.integers(1, len(frames)) if rng.random() < QUITTING else len(frames)
            for position, index in enumerate(rng.permutation(len(frames))[:seen], 1):
                frame = frames[index]
                targets: list[Point] = [
                    (one["x"], one["y"]) for one in frame.lesions if rng.random() < sees + ease[frame.id]
                ]
                targets += [
                    decoy
                    for n, decoy in enumerate(decoys[frame.name], 1)
                    if rng.random() < fooled * eager / n
                ]
                spread = 7 + PAPER_ERRORS[HD][device] * frame.width / HD[0] / MEAN_RADIUS
                clicks = [near(rng, target, spread, (frame.width, frame.height)) for target in targets[:3]]
                seconds = round(float(np.clip(rng.normal(5.5 + len(clicks) - position / 25, 1.5), 1, 10)), 3)
                reading.answers[frame.id] = Answer(frame, position, device, seconds, clicks)
            readings.append(reading)
    return readings


def simulate_calibration(study: Study, device: str, rng: np.random.Generator) -> None:
    cards = []
    for card in CARDS:
        spread = PAPER_ERRORS[card.size][device] / MEAN_RADIUS
        clicks = [dict(zip("xy", near(rng, cross, spread, card.size), strict=True)) for cross in card.crosses]
        cards.append({"size": card.size, "crosses": card.crosses, "clicks": clicks})
    browser = study.browsers.create(key=new_token(), device=device, equipment={"simulated": True})
    study.calibration_runs.create(browser=browser, cards=cards, equipment=browser.equipment)


def near(rng: np.random.Generator, target: Point, spread: float, size: tuple[int, int]) -> Point:
    x, y = np.clip(rng.normal(target, spread), 0, np.subtract(size, 1)).round(2).tolist()
    return x, y


def simulate_model(frames: list[Stimulus], decoys: dict[str, list[Point]], seed: int = 3) -> Detections:
    """Scored points, mostly high on lesions and low on decoys."""
    rng = np.random.default_rng(seed)
    rows: list[tuple[float, ...]] = []
    for column, frame in enumerate(frames):
        rows += [(column, lesion["x"], lesion["y"], rng.beta(5, 1.4)) for lesion in frame.lesions]
        rows += [(column, *decoy, rng.beta(1.2, 4.5)) for decoy in decoys[frame.name]]
    table = np.array(rows)
    points = Detections(table[:, 0].astype(np.intp), table[:, 1:3], "points")
    return cut_scores(points, table[:, 3], DEFAULT_THRESHOLD, sweep=True)
