"""A plain script that runs a network over clips and scores it by the rule: NETWORK SOURCE. It prints JSON.

The source has clips/NAME.mp4 at a steady rate, and masks/NAME/N.png with at most one lesion in a clip.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image
from scipy import ndimage

MEAN, SD = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])
EIGHT = np.ones((3, 3))


def decode(clip: Path) -> Iterator[Image.Image]:
    with av.open(clip) as video:
        yield from (frame.to_image() for frame in video.decode(video=0))


def score(
    network: str, source: str, pictures: Callable[[Path], Iterator[Image.Image]] = decode
) -> dict[str, Any]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    session = onnxruntime.InferenceSession(network, providers=["CPUExecutionProvider"])
    (given,) = session.get_inputs()
    totals, seconds = dict.fromkeys(("tp", "tn", "fp", "fn", "detections"), 0), []
    for clip in sorted(Path(source, "clips").iterdir()):
        files = sorted(Path(source, "masks", clip.stem).glob("*.png"), key=lambda file: int(file.stem))
        masks = [np.asarray(Image.open(file).convert("L")) >= 128 for file in files]
        visible = [at for at, mask in enumerate(masks) if np.count_nonzero(mask) >= 50]
        hits, alarms = [], []
        with av.open(clip) as video:
            fps = round(video.streams.video[0].average_rate)
        for at, frame in enumerate(pictures(clip)):
            picture = frame.resize(given.shape[:1:-1], Image.Resampling.BILINEAR)
            values = (np.asarray(picture, np.float32) / 255 - MEAN) / SD
            marked = session.run(None, {given.name: values.transpose(2, 0, 1)[None]})[0][0, 0] >= 0
            regions, count = ndimage.label(marked, EIGHT)
            totals["detections"] += count
            for centre in ndimage.center_of_mass(marked, regions, range(1, count + 1)):
                y, x = (np.add(centre, 0.5) * (frame.height, frame.width) / marked.shape).astype(int)
                if any(masks[then][y, x] for then in visible if at - fps <= then <= at):
                    hits.append(at)
                elif not alarms or at - alarms[-1] >= fps:
                    alarms.append(at)
        totals["fp"] += len(alarms)
        if visible:
            totals["tp" if hits else "fn"] += 1
            seconds.append(round((hits[0] - visible[0]) / fps, 6) if hits else None)
        else:
            totals["tn"] += not alarms
    return totals | {"seconds": seconds}


if __name__ == "__main__":
    print(json.dumps(score(*sys.argv[1:3])))
