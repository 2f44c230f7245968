"""The demo's studies."""

from collections.abc import Iterator

import numpy as np

from scoring.files.images import fingerprints
from scoring.files.images.opening import display_jpeg
from scoring.files.sources import SourceFrame
from scoring.rules.calibration import DEVICES
from scoring.rules.lesions import find_lesions
from scoring.rules.points import Point
from scoring.rules.tolerance import MIN_RUNS
from survey.ai.prompting import choose_prompts
from survey.ai.runs import new_run, set_detections, store_run
from survey.demo.crossover import simulate_crossover
from survey.demo.readers import simulate_calibration, simulate_model, simulate_readers
from survey.imports.storing import store_readings
from survey.readings.models import Participant
from survey.site.progress import Progress
from survey.studies import audit
from survey.studies.importing import import_study
from survey.studies.lifecycle import unused_slug
from survey.studies.models import Condition, Design, Study
from survey.studies.synthetic import draw_frame

# Lesions in each frame. As in the paper, about a third of the frames have one.
LESIONS = (1, 0, 0, 1, 0, 0, 2, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 2, 0, 0, 1, 0, 1, 0)
# Each one's slug, title and first seed. Studies with the same frames would withhold each other's feedback.
STUDIES = {
    Design.SINGLE: ("synthetic-demo", "Demo: synthetic frames, simulated readers", 100),
    Design.CROSSOVER: ("synthetic-crossover", "Demo crossover: synthetic frames, simulated readers", 200),
}


def synthetic_studies(progress: Progress) -> list[Study]:
    """The paper's study and a crossover, with their simulated readers. Each is made on first use."""
    studies = []
    for design, (slug, title, seed) in STUDIES.items():
        simulated = Study.objects.filter(participants__source=Participant.Source.SIMULATED)
        if not (study := simulated.filter(synthetic=True, design=design, feedback_released_at=None).first()):
            decoys: dict[str, list[Point]] = {}
            frames = _frames(seed, decoys, progress)
            study = import_study(frames, unused_slug(slug), title, synthetic=True, design=design)
            _simulate(study, decoys)
        studies.append(study)
    return studies


def _simulate(study: Study, decoys: dict[str, list[Point]]) -> None:
    rng = np.random.default_rng(2)
    for device in DEVICES:
        for _ in range(MIN_RUNS + 1):
            simulate_calibration(study, device, rng)
    frames = list(study.frames)
    found = simulate_model(frames, decoys)
    store_run(run := set_detections(new_run(study, "Simulated model"), frames, found))
    if study.design == Design.CROSSOVER:
        study.conditions.update(rating=Condition.Rating.POINT)
        choose_prompts(run, audit.COMMAND_LINE)
        readers = simulate_crossover(frames, decoys, found)
    else:
        readers = simulate_readers(frames, decoys)
    store_readings(study, readers, "the simulation", Participant.Source.SIMULATED)


def _frames(seed: int, decoys: dict[str, list[Point]], progress: Progress) -> Iterator[SourceFrame]:
    for index, lesions in enumerate(LESIONS):
        nbi = index % 5 == 3
        drawing = draw_frame(seed + index, lesions, nbi=nbi)
        name = f"synthetic-{index + 1:02}"
        decoys[name] = list(drawing.decoys)
        yield SourceFrame(
            name=name,
            width=drawing.image.width,
            height=drawing.image.height,
            jpeg=display_jpeg(drawing.image),
            truth=find_lesions(drawing.marked),
            case=f"synthetic-case-{index // 3 + 1}",
            modality="NBI" if nbi else "WLE",
            metadata={},
            warnings=[],
            fingerprint=fingerprints.of_frame(drawing.image),
        )
        progress(index + 1, len(LESIONS))
