import os
import select
import signal
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from scoring.child_process import CappedProcess, LimitError, TimeLimitError, run_capped


def run(function, *arguments):
    return run_capped(partial(function, *arguments), memory_bytes=300_000_000, cpu_seconds=1)


def test_a_result_or_an_error_comes_from_another_process():
    assert run(os.getppid) == os.getpid()
    assert run(os.write, 1, b"noise") == 5
    with pytest.raises(ValueError, match="invalid literal"):
        run(int, "x")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
def test_memory_is_capped():
    assert len(run(bytes, 10**6)) == 10**6
    with pytest.raises(LimitError):
        run(eval, "len(bytes(4 * 10**8))")


def test_time_is_capped():
    with pytest.raises(LimitError):
        run(exec, "while True: pass")


def test_a_shutdown_is_not_blamed_on_the_file():
    with pytest.raises(RuntimeError, match="ended with -15"):
        run(signal.raise_signal, signal.SIGTERM)


def test_a_module_in_the_working_folder_is_not_run(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(filter(None, sys.path)))
    assert run(abs, -1) == 1


def test_the_child_ends_when_its_parent_is_killed(tmp_path):
    os.mkfifo(pipe := tmp_path / "held open by the child")
    child = f"held = open({str(pipe)!r}, 'w'); import time; time.sleep(30)"
    script = (
        "from functools import partial; from scoring.child_process import run_capped\n"
        f"run_capped(partial(exec, {child!r}), memory_bytes=10**9, cpu_seconds=5)"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as parent, pipe.open() as held:
        assert not select.select([held], [], [], 0)[0]
        parent.kill()
        assert select.select([held], [], [], 10)[0]


def test_a_child_keeps_its_state_and_a_call_that_only_waits_is_stopped_by_the_clock():
    with closing(CappedProcess(300_000_000)) as child:
        assert child.call(os.getpid, 1) == child.call(os.getpid, 1) != os.getpid()
        for _ in range(2):
            with pytest.raises(TimeLimitError):
                child.call(signal.pause, cpu_seconds=1, wall_seconds=1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
def test_an_operator_s_lower_soft_limits_hold_in_the_child():
    script = """
from functools import partial
from resource import RLIMIT_AS, RLIMIT_CPU, getrlimit, setrlimit
from scoring.child_process import run_capped
for kind, soft in (RLIMIT_AS, 2 * 10**9), (RLIMIT_CPU, 50):
    setrlimit(kind, (soft, getrlimit(kind)[1]))
    print(run_capped(partial(getrlimit, kind), memory_bytes=8 * 10**9, cpu_seconds=100)[0])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["2000000000", "50"]
