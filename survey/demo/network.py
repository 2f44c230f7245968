"""The demo's network. It was never trained: it marks what is redder than its surroundings, and does badly."""

from pathlib import Path
from tempfile import TemporaryDirectory

import onnx

from scoring.files.options import DEFAULT_OPTIONS
from scoring.networks.settings import LOGITS, UNIT, NetworkSettings
from scoring.rules.detections import DEFAULT_THRESHOLD
from survey.ai.networks import run_on_frames
from survey.ai.runs import new_run, store_run
from survey.studies.models import Study

NAME = "Toy network"
# Blood absorbs green. A spot must be bright in red too, or every shadow would count.
GRAPH = """
<ir_version: 9, opset_import: ["": 18]>
toy (float[N, 3, 72, 128] frames) => (float[N, 1, 72, 128] logits) <float least = {0.04}, float gain = {-100}> {
    near = AveragePool <kernel_shape = [3, 3], pads = [1, 1, 1, 1]> (frames)
    far = AveragePool <kernel_shape = [25, 25], pads = [12, 12, 12, 12]> (frames)
    near_red, near_green, near_blue = Split <axis = 1, num_outputs = 3> (near)
    far_red, far_green, far_blue = Split <axis = 1, num_outputs = 3> (far)
    usual = Div(far_green, far_red)
    expected = Mul(usual, near_red)
    limit = Sub(expected, least)
    too_green = Sub(near_green, limit)
    too_dark = Sub(far_red, near_red)
    against = Max(too_green, too_dark)
    widened = MaxPool <kernel_shape = [3, 3], pads = [1, 1, 1, 1]> (against)
    logits = Mul(widened, gain)
}
"""


def add_network(study: Study) -> None:
    """Run it on the study's frames, as if a researcher had uploaded it."""
    settings = NetworkSettings(normalise=UNIT, output=LOGITS, previewed=True)
    with TemporaryDirectory() as folder:
        onnx.save(onnx.parser.parse_model(GRAPH), path := Path(folder, "toy.onnx"))
        store_run(
            run_on_frames(new_run(study, NAME), path, DEFAULT_THRESHOLD, None, settings, DEFAULT_OPTIONS)
        )
