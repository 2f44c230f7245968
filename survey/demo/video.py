"""The demo's synthetic clips, with simulated readers and a simulated model. They model nobody."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from scoring.files.clips.source_clip import SourceClip
from scoring.files.images.opening import display_jpeg
from scoring.rules.calibration import DEVICES
from scoring.rules.detections import DEFAULT_THRESHOLD, Detections, cut_scores
from scoring.rules.points import Point
from survey.ai.clip_files import video_frames_of
from survey.demo.readers import DEVICE_SHARES, GROUPS, near
from survey.imports.imported import Answer, ImportedReading
from survey.site.progress import Progress
from survey.studies.models import Annotation, Stimulus
from survey.studies.synthetic_clips import FPS, SIZE, DrawnClip, draw_clip

HAS_LESION = (True, False, True, True, False, True, False, True, True, False)
SECONDS = 5
READERS_PER_GROUP = 20
# From when a lesion's centre comes into view.
MEDIAN_REACTION_SECONDS = {"<200": 0.9, "200-1000": 0.7, ">1000": 0.5}
# A hand aims at where its target was a moment ago.
LAG_VIDEO_FRAMES = 4
SPREAD_PX, BOX_PX = 10, 120
OFFICE_HOURS = (8, 22)


def synthetic_clips(seed: int, drawn: dict[str, DrawnClip], progress: Progress) -> Iterator[SourceClip]:
    """Each one is also put in `drawn`, by its name."""

    def make(index: int) -> SourceClip:
        name = f"synthetic-{index + 1:02}"
        clip = drawn[name] = draw_clip(seed + index, HAS_LESION[index], SECONDS)
        clip.write(video := Path(folder, f"{name}.mp4"))
        jpeg, fingerprint = display_jpeg(next(clip.pictures())), sha256(video.read_bytes()).hexdigest()
        truth = clip.tracks, Annotation.Identities.SINGLE.value
        return SourceClip(name, SIZE, clip.timing, video, jpeg, fingerprint, *truth, case=f"case-of-{name}")

    with TemporaryDirectory() as folder, ThreadPoolExecutor(2) as threads:
        for done, clip in enumerate(threads.map(make, range(len(HAS_LESION))), 1):
            yield clip
            progress(done, len(HAS_LESION))


def _paths(clip: DrawnClip) -> list[tuple[bool, list[Point]]]:
    """For each thing that comes into view: whether it is the lesion, and where it is in each video frame."""
    places = [*([(True, clip.lesion)] if clip.lesion else []), *((False, one) for one in clip.scene.decoys)]
    return [(is_lesion, path) for is_lesion, place in places if (path := clip.seen(place))]


def simulate_clip_readers(
    clips: list[Stimulus], drawn: Mapping[str, DrawnClip], seed: int = 5
) -> list[ImportedReading]:
    rng, readings = np.random.default_rng(seed), []
    paths = {name: _paths(clip) for name, clip in drawn.items()}
    for number, group in enumerate(np.repeat(list(GROUPS), READERS_PER_GROUP).tolist(), 1):
        readings.append(reading := ImportedReading(f"simulated-{number:02}", group))
        device, hour = DEVICES[rng.choice(len(DEVICES), p=DEVICE_SHARES)], int(rng.integers(*OFFICE_HOURS))
        _, sees, fooled = GROUPS[group]
        for position, index in enumerate(rng.permutation(len(clips)).tolist(), 1):
            clip = clips[index]
            answer = reading.answers[clip.id] = Answer(clip, position, device, SECONDS, local_hour=hour)
            for is_lesion, path in paths[clip.name]:
                delay = round(FPS * MEDIAN_REACTION_SECONDS[group] * rng.lognormal(0, 0.45))
                if rng.random() < (sees if is_lesion else fooled) and delay < len(path):
                    aim = path[max(0, delay - LAG_VIDEO_FRAMES)][:2]
                    answer.clicks.append((*near(rng, aim, SPREAD_PX, SIZE), path[delay][2]))
            answer.clicks.sort(key=lambda click: click[2])
    return readings


def simulate_clip_model(clips: list[Stimulus], drawn: Mapping[str, DrawnClip], seed: int = 6) -> Detections:
    """Boxes whose scores flicker: mostly high on lesions, and low on decoys."""
    rng, rows = np.random.default_rng(seed), []
    for column, clip in enumerate(clips):
        for is_lesion, path in _paths(drawn[clip.name]):
            level = rng.beta(5, 2.5) if is_lesion else rng.beta(2, 7)
            rows += [(column, *point, level + rng.normal(0, 0.07)) for point in path]
    table = np.array(rows)
    xy, index = table[:, 1:3], video_frames_of(clips).index(table[:, 0], table[:, 3])
    boxes = np.column_stack([xy - BOX_PX / 2, np.full_like(xy, BOX_PX)])
    found = Detections(index, xy, "boxes", boxes=boxes)
    return cut_scores(found, table[:, 4].clip(0, 1), DEFAULT_THRESHOLD, sweep=True)
