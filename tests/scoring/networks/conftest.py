from contextlib import closing
from functools import partial

import pytest
from PIL import Image

from scoring.evaluation import model_counts, model_metrics
from scoring.files.dataset import read_dataset
from scoring.files.options import ReadOptions
from scoring.networks.network import Network
from scoring.networks.pipeline import Frame
from scoring.networks.running import run_network
from scoring.networks.settings import NetworkSettings
from scoring.rules.ground_truth import GroundTruth
from tests.support.networks import COUNTS, write_spots


def _open(path):
    with Image.open(path) as picture:
        return picture.convert("RGB")


class Spots:
    """The drawn frames, and running a network on them."""

    def __init__(self, folder):
        self.folder, self.dataset = folder, read_dataset(folder)
        self.truth = GroundTruth(self.dataset.frame_set, self.dataset.labels)
        self.frames = [
            Frame(one.name, one.size, partial(_open, folder / "images" / f"{one.name}.png"))
            for one in self.dataset.frames
        ]

    def run(self, path, threshold=0.5, progress=None, **said):
        said = {"normalise": "unit", "output": "logits"} | said
        settings, options = NetworkSettings.of(said), ReadOptions.of(said)
        with closing(Network(path)) as network:
            return run_network(network, self.frames, self.truth, threshold, settings, options, progress)

    def counts(self, found):
        metrics = model_metrics(
            self.truth.frames, model_counts(self.truth.frames, self.truth.labels_of, found)
        )
        return {name: metrics[name] for name in COUNTS}


@pytest.fixture(scope="session")
def spots(tmp_path_factory):
    return Spots(write_spots(tmp_path_factory.mktemp("spots")))
