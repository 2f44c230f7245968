"""The demo's studies."""

from collections.abc import Iterator

import numpy as np

from scoring.files.images import fingerprints
from scoring.files.images.opening import display_jpeg
from scoring.files.sources import SourceFrame
from scoring.rules.calibration import DEVICES
from scoring.rules.detections import Detections
from scoring.rules.lesions import find_lesions
from scoring.rules.points import Point
from scoring.rules.tolerance import MIN_RUNS
from survey.ai.models import ModelRun
from survey.ai.prompting import choose_prompts
from survey.ai.runs import new_run, set_detections, store_run
from survey.demo.crossover import simulate_crossover
from survey.demo.network import add_network
from survey.demo.readers import simulate_calibration, simulate_model, simulate_readers
from survey.demo.video import simulate_clip_model, simulate_clip_readers, synthetic_clips
from survey.imports.imported import ImportedReading
from survey.imports.storing import store_readings
from survey.readings.models import Participant
from survey.site.progress import Progress
from survey.studies import audit
from survey.studies.importing import import_study
from survey.studies.lifecycle import unused_slug
from survey.studies.models import Condition, Design, Study
from survey.studies.synthetic import draw_frame
from survey.studies.synthetic_clips import DrawnClip

# Lesions in each frame. As in the paper, about a third of the frames have one.
LESIONS = (1, 0, 0, 1, 0, 0, 2, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 2, 0, 0, 1, 0, 1, 0)
# Each one's slug, title and first seed. Studies with the same frames would withhold each other's feedback.
STUDIES = {
    Design.SINGLE: ("synthetic-demo", "Demo: synthetic frames, simulated readers", 100),
    Design.CROSSOVER: ("synthetic-crossover", "Demo crossover: synthetic frames, simulated readers", 200),
}
VIDEO_STUDY = ("synthetic-video", "Demo video: synthetic clips, simulated readers", 300)


def synthetic_studies(progress: Progress) -> list[Study]:
    """The paper's study, a crossover and a study of clips, with simulated readers. Each is made on first use."""
    made = Study.objects.filter(
        participants__source=Participant.Source.SIMULATED, synthetic=True, feedback_released_at=None
    )
    return [
        made.filter(design=Design.SINGLE, has_clips=False).first() or _of_frames(Design.SINGLE, progress),
        made.filter(design=Design.CROSSOVER, has_clips=False).first()
        or _of_frames(Design.CROSSOVER, progress),
        made.filter(has_clips=True).first() or _of_clips(progress),
    ]


def _of_frames(design: Design, progress: Progress) -> Study:
    slug, title, seed = STUDIES[design]
    decoys: dict[str, list[Point]] = {}
    study = import_study(
        _frames(seed, decoys, progress), unused_slug(slug), title, synthetic=True, design=design
    )
    frames = list(study.frames)
    run = _add_model(study, found := simulate_model(frames, decoys))
    if design == Design.CROSSOVER:
        study.conditions.update(rating=Condition.Rating.POINT)
        choose_prompts(run, audit.COMMAND_LINE)
        return _add_readers(study, simulate_crossover(frames, decoys, found))
    add_network(study)
    return _add_readers(study, simulate_readers(frames, decoys))


def _of_clips(progress: Progress) -> Study:
    slug, title, seed = VIDEO_STUDY
    drawn: dict[str, DrawnClip] = {}
    study = import_study(synthetic_clips(seed, drawn, progress), unused_slug(slug), title, synthetic=True)
    clips = list(study.frames)
    _add_model(study, simulate_clip_model(clips, drawn))
    return _add_readers(study, simulate_clip_readers(clips, drawn))


def _add_model(study: Study, found: Detections) -> ModelRun:
    store_run(run := set_detections(new_run(study, "Simulated model"), list(study.frames), found))
    return run


def _add_readers(study: Study, readers: list[ImportedReading]) -> Study:
    rng = np.random.default_rng(2)
    for device in DEVICES:
        for _ in range(MIN_RUNS + 1):
            simulate_calibration(study, device, rng)
    store_readings(study, readers, "the simulation", Participant.Source.SIMULATED)
    return study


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
