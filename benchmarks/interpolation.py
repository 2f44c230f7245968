"""How closely outlines that are interpolated between key frames match masks that exist for every video frame.

    python -m benchmarks.interpolation SOURCE

SOURCE has masks/NAME/1.png… of one lesion a clip. The key frames are the first and last of each visible span,
and one every 1 or 2 s between. Only the other video frames are scored, beside copying the nearest key frame.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

from scoring.rules.clips.interpolation import interpolate
from scoring.rules.clips.tracks import Tracks
from scoring.rules.lesions import find_lesions
from scoring.rules.regions import find_regions

# The least mean Dice, by the seconds between key frames.
TARGETS = {1: 0.9, 2: 0.8}


def read(folder: Path) -> Tracks:
    files = sorted(folder.iterdir(), key=lambda file: int(file.stem))
    masks = (find_lesions(np.asarray(Image.open(file).convert("L")) > 127).labels > 0 for file in files)
    regions = map(find_regions, masks)
    runs = (one.labels.renumbered(np.ones(len(one.areas), np.uint16)) for one in regions)
    return Tracks.of_labels(Image.open(files[0]).size, len(files), enumerate(runs))


def dice(one: np.ndarray, other: np.ndarray) -> float:
    return 2 * np.count_nonzero(one & other) / (np.count_nonzero(one) + np.count_nonzero(other))


def measure(tracks: Tracks, fps: float, seconds: int) -> list[tuple[float, float, float]]:
    """For each interpolated video frame: its Dice, that of the nearest key frame, and the seconds that it took."""
    found = []
    for first, last in (
        span for lesion in tracks.lesions() for span in lesion.spans if span[1] - span[0] > 1
    ):
        keys = sorted({*range(first, last, round(fps * seconds)), last})
        shapes = {key: tracks.rectangles[slice(*tracks.offsets[key : key + 2])] for key in keys}
        began = time.process_time()
        between = list(interpolate(shapes, np.arange(tracks.length) / fps, tracks.size))
        taken = (time.process_time() - began) / len(between)
        for video_frame, runs in between:
            true, drawn = tracks.labels(video_frame) > 0, np.zeros(tracks.size[::-1], bool)
            for left, top, right, _ in runs.tolist():
                drawn[top, left:right] = True
            nearest = keys[np.abs(np.subtract(keys, video_frame)).argmin()]
            found.append((dice(true, drawn), dice(true, tracks.labels(nearest) > 0), taken))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--fps", type=float, default=25)
    options = parser.parse_args()
    clips, missed = [read(folder) for folder in sorted((options.source / "masks").iterdir())], False
    for seconds, target in TARGETS.items():
        drawn, copied, taken = np.array(
            [row for clip in clips for row in measure(clip, options.fps, seconds)]
        ).T
        missed |= bool(drawn.mean() < target)
        print(
            f"Key frames {seconds} s apart, {len(drawn)} video frames: mean Dice {drawn.mean():.3f} (target {target}), "
            f"5th percentile {np.percentile(drawn, 5):.3f}, lowest {drawn.min():.3f}; "
            f"the nearest key frame {copied.mean():.3f}; {1000 * taken.mean():.1f} ms each"
        )
    sys.exit(missed)


if __name__ == "__main__":
    main()
