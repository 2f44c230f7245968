"""A study of synthetic clips with simulated readers and a simulated model, for a process that has Django set up.

Only the truth is full size: scoring never opens a video, so each clip has an empty file.
"""

import json
import resource
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from benchmarks.measure import timed
from benchmarks.plain_clip_scoring import count_look
from scoring.files.clips.source_clip import SourceClip
from scoring.rules.calibration import DEVICES, HD
from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import Tracks
from scoring.rules.points import Points
from survey.imports.imported import Answer, ImportedReading
from survey.imports.storing import store_readings
from survey.results.computing import refresh
from survey.results.models import Layer
from survey.results.study_analysis import analyse_study
from survey.studies.clips import read_tracks
from survey.studies.importing import import_study
from survey.studies.models import Study
from tests.support.clip_models import add_clip_model

FPS = 30
# Lesions in each of ten clips.
LESIONS = (1, 1, 0, 1, 2, 0, 1, 1, 0, 1)
# Of the readers, and of the clips for the model, the plain script scores one in so many.
READER_SAMPLE, CLIP_SAMPLE = 25, 7


def draw_tracks(rng: np.random.Generator, lesions: int, length: int) -> Tracks:
    """Ragged discs of 100 to 600 px that drift and change size, each in view for a quarter of the clip or more."""
    parts = [np.empty((0, 6), int)]
    for lesion in range(1, lesions + 1):
        shown = np.arange(rng.integers(length * 3 // 8), length - rng.integers(length * 3 // 8))
        wave = np.sin(shown[:, None] / FPS * rng.uniform(0.3, 1.5, 3) + rng.uniform(0, 7, 3)).T
        x, y = (lesion - 0.5) * HD[0] / lesions + 150 * wave[0], 540 + 200 * wave[1]
        radius = (rng.uniform(75, 200) * (1 + wave[2] / 2)).clip(50).astype(int)
        own = np.arange(len(shown)).repeat(2 * radius)
        down = np.concatenate([np.arange(-one, one) for one in radius])
        half = np.sqrt(radius[own] ** 2 - down**2) + rng.uniform(1, 4, (2, len(own)))
        top = y[own].astype(int) + down
        columns = (shown[own], np.full(len(own), lesion), x[own] - half[0], top, x[own] + half[1], top + 1)
        parts.append(np.column_stack(columns).astype(int))
    table = np.concatenate(parts)
    table = table[np.lexsort((table[:, 3], table[:, 0]))]
    return Tracks(
        HD, length, table[:, 0].astype(np.int32), table[:, 1].astype(np.uint16), table[:, 2:].astype(np.int16)
    )


def draw_points(rng: np.random.Generator, tracks: Tracks, aimed: int, stray: int) -> list[tuple[float, ...]]:
    """Some near where a lesion was up to half a second before, and some anywhere."""
    chosen = rng.integers(len(tracks.lesion), size=aimed) if len(tracks.lesion) else np.empty(0, int)
    near = tracks.rectangles[chosen].reshape(-1, 2, 2).mean(1) + rng.normal(0, 40, (len(chosen), 2))
    xy = np.vstack([near, rng.random((stray, 2)) * HD]).clip(0, np.subtract(HD, 1)).round(1)
    late = tracks.video_frame[chosen] + rng.integers(FPS // 2, size=len(chosen))
    at = np.r_[late, rng.integers(tracks.length, size=stray)].clip(max=tracks.length - 1)
    return sorted(zip(*xy.T.tolist(), at.tolist(), strict=True), key=lambda point: point[2])


def readings(study: Study, names: range) -> list[ImportedReading]:
    """Each taps twice on a lesion and once wide of it in a clip, on average."""
    rng = np.random.default_rng(names.start)
    found = [ImportedReading(f"simulated-{name}", ">1000", {}) for name in names]
    for position, clip in enumerate(study.frames.all(), 1):
        tracks = read_tracks(clip)
        for name, reading in zip(names, found, strict=True):
            points = draw_points(rng, tracks, rng.poisson(2 * len(clip.lesions)), rng.poisson(1))
            reading.answers[clip.id] = Answer(
                clip, position, DEVICES[name % len(DEVICES)], clip.seconds, points
            )
    return found


def build(readers: int, clips: int, seconds: int) -> None:
    rng, timing = np.random.default_rng(0), Timing(seconds * FPS, seconds)
    detections = {}

    def sources(video: Path) -> Iterator[SourceClip]:
        for number in range(clips):
            name, tracks = (
                f"synthetic-{number}",
                draw_tracks(rng, LESIONS[number % len(LESIONS)], timing.length),
            )
            detections[name] = draw_points(rng, tracks, timing.length, timing.length)
            yield SourceClip(name, HD, timing, video, b"", name, tracks, "given", case=name)

    with NamedTemporaryFile() as video:
        study = import_study(sources(Path(video.name)), "clips")
    store_readings(study, readings(study, range(readers)), "a benchmark")
    add_clip_model(study, "Simulated", detections, "points")


def measure() -> None:
    """Prints JSON. Scoring is what the worker does for a change: from the database and files to stored scores."""
    study = Study.objects.get()
    began = time.process_time()
    _, everyone = timed(lambda: refresh(study, layer=Layer.SCORES))
    figures = {"everyone": everyone, "cpu": time.process_time() - began}
    figures["megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    known = study.readings.count()
    store_readings(study, readings(study, range(known, known + 1)), "a benchmark")
    _, figures["one_more"] = timed(lambda: refresh(study, layer=Layer.SCORES))
    print(json.dumps(figures | _plain(study)))


def _plain(study: Study) -> dict[str, float]:
    """The plain script on a sample, with the truth already in memory. Its time is scaled by the points."""
    analysis = analyse_study(study).first
    facts, model = analysis.facts, analysis.models[0]
    seconds, sampled, differing = np.zeros(2), np.zeros(2), 0
    for clip in range(len(facts.frames)):
        tracks, starts = facts.tracks(clip), facts.frame_set.timings[clip].starts.tolist()
        looks = [
            (0, facts.points, analysis.counts, row) for row in range(0, len(facts.readings), READER_SAMPLE)
        ]
        for side, points, counts, row in looks + [(1, model.points, model.counts, 0)] * (
            clip % CLIP_SAMPLE == 0
        ):
            own: Points = points.take((points.reader == row) & (points.frame == clip))
            tolerance = 0 if side else analysis.frame_tolerance[facts.device[row, clip], clip]
            began = time.perf_counter()
            plain = count_look(tracks, starts, own.xy.tolist(), own.video_frames.tolist(), tolerance)
            seconds[side] += time.perf_counter() - began
            sampled[side] += len(own.frame)
            differing += plain != (counts.tp[row, clip], counts.fp[row, clip])
    sizes = [len(facts.points.frame), len(model.points.frame)]
    return {
        "plain": float((seconds * sizes / sampled).sum()),
        "differing": int(differing),
        "points": sizes[0],
        "detections": sizes[1],
    }
