"""What `evaluate` finds, on frames or on clips, and what the two share in reading a source."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files.options import ReadOptions
from scoring.networks.settings import NetworkSettings
from scoring.rules.counts import Counts
from scoring.rules.detections import Detections
from scoring.rules.frames import FrameSet
from scoring.rules.ground_truth import GroundTruth
from survey.site.progress import showing_progress

if TYPE_CHECKING:
    from scoring.networks.network import Network
    from scoring.networks.pipeline import Frame

ORDER = "The study's {}s and masks come first in the command, and the model's predictions second."


@dataclass(frozen=True)
class Scored:
    """`network` says how one was run. `lines` and `columns` are what only frames or only clips add to the output.

    On clips, `seconds` is the (1, lesions) reaction times.
    """

    frames: FrameSet
    found: Detections
    counts: Counts
    curve: NDArray[np.float64]
    warnings: list[str]
    network: dict[str, Any] | None
    lines: list[str] = field(default_factory=list)
    columns: dict[str, Any] = field(default_factory=dict)
    seconds: NDArray[np.float64] | None = None


@contextmanager
def telling_the_order(noun: str) -> Iterator[None]:
    """A source that cannot be read may be the predictions."""
    try:
        yield
    except InputError as error:
        # Such a source was understood, so it is in its right place.
        if isinstance(error, Ambiguous) or str(error).startswith("--labels"):
            raise
        raise InputError(f"{error}\n{ORDER.format(noun)}") from error


def run_with_options(
    network: "Network",
    frames: Sequence["Frame"],
    truth: GroundTruth,
    options: Namespace,
    reading: ReadOptions,
) -> tuple[Detections, dict[str, Any]]:
    # Imported here, so that predictions do not wait for them.
    from scoring.networks.running import run_network
    from survey.standalone.preview_sheet import drawing_choices

    settings, asking = NetworkSettings.of(vars(options)), replace(reading, ask=bool(options.preview))
    with drawing_choices(options.preview, frames, truth), showing_progress("Running the network") as progress:
        return run_network(
            network, frames, truth, options.threshold, settings, asking, progress, bool(options.baseline)
        )
