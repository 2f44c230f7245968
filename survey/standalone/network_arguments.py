"""The command-line options that fill `NetworkSettings`."""

from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scoring.errors import InputError
from scoring.files.kinds import describe
from scoring.networks.files import EXPORT
from scoring.networks.settings import NORMALISATIONS, OUTPUTS, NetworkSettings, split_list

PREDICTIONS_HELP = "masks, boxes or points, as a folder, a zip or a file; or a network, as MODEL.onnx"


def add_network_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("for a network")
    group.add_argument(
        "--normalise",
        "--normalize",
        choices=NORMALISATIONS,
        help="how pixel values were scaled in training",
    )
    group.add_argument("--output", choices=OUTPUTS, help="what it gives for each pixel")
    group.add_argument("--input-size", metavar="N", help="352 or 640x480, where the file leaves it open")
    group.add_argument("--bgr", action="store_true", help="it takes blue first, as OpenCV reads pictures")
    group.add_argument("--output-name", metavar="NAME", help="its final map, if it gives several")
    group.add_argument(
        "--classes", type=split_list, metavar="1,2", help="its classes that are lesions; --labels by default"
    )
    group.add_argument(
        "--preview", type=Path, metavar="PICTURE.png", help="only draw its output on a few frames"
    )


def refuse_network_arguments(options: Mapping[str, Any]) -> None:
    """Refuse a network's options beside predictions, on which they would have no effect."""
    if options["preview"] or NetworkSettings.of(options) != NetworkSettings():
        path = options["predictions"]
        what = f"{kind}, " if (kind := describe(path)) else ""
        raise InputError(
            f"{path.name} is {what}not a network named .onnx. For predictions, leave out --normalise, --output and "
            f"the other options of a network. For a network: {EXPORT}"
        )
