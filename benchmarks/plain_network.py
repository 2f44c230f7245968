"""A bare loop that decodes frames and runs a network: NETWORK FOLDER. It prints the seconds of the loop alone."""

import os
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

MEAN, SD = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])


def main(network: str, folder: str) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    session = onnxruntime.InferenceSession(network, providers=["CPUExecutionProvider"])
    (given,) = session.get_inputs()
    began = time.perf_counter()
    for file in sorted(Path(folder).iterdir()):
        picture = Image.open(file).resize(given.shape[:1:-1], Image.Resampling.BILINEAR)
        values = (np.asarray(picture, np.float32) / 255 - MEAN) / SD
        session.run(None, {given.name: values.transpose(2, 0, 1)[None]})
    print(time.perf_counter() - began)


if __name__ == "__main__":
    main(*sys.argv[1:])
