"""Noticing that this process has been told to stop."""

import signal
import time

POLL_SECONDS = 0.1


class StopSignal:
    """It takes no lock: with a `threading.Event`, a second signal can wait for ever on the first one's."""

    def __init__(self) -> None:
        self._received = False
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._receive)

    def _receive(self, *_: object) -> None:
        self._received = True

    def wait(self, seconds: float) -> bool:
        """Whether a signal has come by then."""
        end = time.monotonic() + seconds
        while not self._received and time.monotonic() < end:
            time.sleep(POLL_SECONDS)
        return self._received
