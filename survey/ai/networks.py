"""Running a network on a study's frames or clips, as readers see them."""

import io
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL import Image

from scoring.files.options import ReadOptions
from scoring.networks.clip_frames import ClipFrames
from scoring.networks.network import Network
from scoring.networks.pipeline import Frame
from scoring.networks.running import run_network
from scoring.networks.settings import NetworkSettings
from survey.ai.blanks import blanks_digest
from survey.ai.clip_files import video_frames_of
from survey.ai.models import ModelRun
from survey.ai.runs import set_detections, truth_of
from survey.site.progress import Progress
from survey.studies import blanking
from survey.studies.models import Stimulus


def network_frames(stimuli: Sequence[Stimulus]) -> Sequence[Frame]:
    if any(one.is_clip for one in stimuli):
        return ClipFrames(video_frames_of(stimuli), lambda at: blanking.video_file(stimuli[at]))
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
            truth_of(frames),
            threshold,
            settings,
            replace(options, for_study=True),
            progress,
        )
    run.network = record | {"stored_frames": True, "blanks": blanks}
    return set_detections(run, frames, found)
