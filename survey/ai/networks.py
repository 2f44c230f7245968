"""Running a network on a study's frames, as readers see them."""

import hashlib
import io
import json
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path

from PIL import Image

from scoring.errors import InputError
from scoring.files.options import ReadOptions
from scoring.networks.network import Network
from scoring.networks.pipeline import Frame
from scoring.networks.running import run_network
from scoring.networks.settings import NetworkSettings
from survey.ai.models import ModelRun
from survey.ai.runs import set_detections
from survey.site.progress import Progress
from survey.studies import blanking, masks
from survey.studies.models import Stimulus, Study


def network_frames(stimuli: Iterable[Stimulus]) -> list[Frame]:
    return [Frame(one.name, (one.width, one.height), partial(_picture, one)) for one in stimuli]


def _picture(frame: Stimulus) -> Image.Image:
    return Image.open(io.BytesIO(blanking.picture(frame)), formats=["JPEG"])


def run_on_frames(
    run: ModelRun,
    path: Path,
    threshold: float,
    progress: Progress | None,
    settings: NetworkSettings,
    options: ReadOptions,
) -> ModelRun:
    """Give one of the study's own runs the detections of the network in `path`. Nothing is saved."""
    with closing(Network(path)) as network:
        blanks, frames = blanks_digest(run.study), list(run.study.frames)
        found, record = run_network(
            network,
            network_frames(frames),
            masks.ground_truth(frames),
            threshold,
            settings,
            options,
            progress,
        )
    # A run can take hours, and a frame that it missed would count as one without a detection.
    if set(run.study.frames.values_list("id", flat=True)) - {frame.id for frame in frames}:
        raise InputError("A frame was put into the study while the network ran. Add the network again.")
    run.network = record | {"stored_frames": True, "blanks": blanks}
    return set_detections(run, frames, found)


def blanks_digest(study: Study) -> str:
    """Changes with any frame's blanks, so that a run on other pixels than readers see can be noticed."""
    blanks = sorted(study.stimuli.exclude(blanks=[]).values_list("name", "blanks"))
    return hashlib.sha256(json.dumps(blanks).encode()).hexdigest()[:16]
