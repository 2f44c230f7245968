"""`make` passes on a signal that its whole group got, and people press Ctrl+C twice."""

import signal
import subprocess
import sys

import pytest

# The second signal comes at every step of handling the first.
TWICE = """
import signal, sys
from survey.site.stopping import StopSignal

def again(*_):
    signal.raise_signal({0})

stop = StopSignal()
assert not stop.wait(0.01)
sys.setprofile(again)
signal.raise_signal({0})
assert stop.wait(30)
sys.setprofile(None)
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_second_signal_does_not_hang_the_stop(number):
    assert subprocess.run([sys.executable, "-c", TWICE.format(int(number))], timeout=20).returncode == 0
