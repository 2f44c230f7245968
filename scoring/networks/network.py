"""A network that is loaded in a capped child process, as its parent uses it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scoring.child_process import CappedProcess, LimitError, TimeLimitError
from scoring.errors import InputError
from scoring.networks import session
from scoring.networks.files import SUFFIX, not_onnx
from scoring.networks.graph import NotOnnx
from scoring.networks.inputs import InputLayout, input_layout
from scoring.networks.outputs import OutputMap, find_maps
from scoring.networks.settings import RAW
from scoring.networks.wording import SEND_MAPS, shape_words

MAX_FILE_BYTES = 2**31 - 1  # Protocol Buffers' own limit.
MAX_MEMORY_BYTES = 8 * 10**9
# For loading, and for each frame. A job runs at the lowest priority, so on a busy server the clock runs far ahead.
CPU_SECONDS, WALL_SECONDS = 60, 900


class Network:
    """It starts to load at once, while the caller does other work. Call `prepare` next, and `close` last."""

    loaded: session.Loaded
    layout: InputLayout
    maps: list[OutputMap]

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.name
        if not path.is_file():
            raise InputError(f"{self.name} does not exist. Give the path of the network's file.")
        if path.suffix.lower() != SUFFIX:
            raise not_onnx(path)
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(
                f"{self.name} is over 2 GB, the most that one ONNX file holds. Please {SEND_MAPS}."
            )
        self._memory = min(
            MAX_MEMORY_BYTES, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * 3 // 4
        )
        self._child = CappedProcess(self._memory)
        self._child.send(partial(session.load, path.absolute(), self.name), CPU_SECONDS, WALL_SECONDS)

    def prepare(self, input_size: str) -> None:
        """Find out what the network takes and, from one grey frame, what it gives."""
        with self._explaining("to load"):
            self.loaded = self._child.receive()
        self.layout = layout = input_layout(self.loaded.inputs, input_size, self.name)
        grey = np.full((*layout.size[::-1], layout.channels), 128, np.uint8)
        with self._explaining():
            outputs = self._child.call(
                partial(session.probe, layout.tensor([grey], RAW, False)), *self._seconds
            )
        self.maps = find_maps(outputs, layout, self.name)

    def run(
        self, frames: Sequence[NDArray[np.uint8]], normalise: str, bgr: bool, output: OutputMap
    ) -> NDArray[np.float32]:
        """The (frames, channels, height, width) output for up to a batch of stretched frames."""
        call = partial(session.run, self.layout.tensor(frames, normalise, bgr), output.tensor)
        with self._explaining():
            values = self._child.call(call, *self._seconds)
        return output.planes(values)[: len(frames)].astype(np.float32, copy=False)

    def close(self) -> None:
        self._child.close()

    @property
    def _seconds(self) -> tuple[int, int]:
        return CPU_SECONDS * self.layout.batch, WALL_SECONDS * self.layout.batch

    @contextmanager
    def _explaining(self, doing: str = "for one frame") -> Iterator[None]:
        otherwise = f"Send a lighter network, or {SEND_MAPS}."
        try:
            yield
        except NotOnnx:
            raise not_onnx(self.path) from None
        except TimeLimitError:
            raise InputError(
                f"{self.name} was stopped: it took more than {CPU_SECONDS} s of CPU time, or "
                f"{WALL_SECONDS // 60} minutes in all, {doing}. {otherwise}"
            ) from None
        except LimitError:
            raise InputError(
                f"{self.name} was stopped: it needs more than {self._memory / 1e9:.2g} GB of memory {doing}, "
                f"or it crashed. {otherwise}"
            ) from None
        except session.RuntimeRefusal as refusal:
            is_open = None in self.loaded.inputs[0].shape[1:]
            fix = (
                "Check the input size: most networks need a multiple of 32. Or"
                if is_open
                else "Export it again, or"
            )
            raise InputError(
                f"{self.name} fails on an input of {shape_words(self.layout.shape)}: {refusal}\n{fix} {SEND_MAPS}."
            ) from None
