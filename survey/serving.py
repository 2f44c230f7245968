"""Running the web server and the worker together."""

import http.client
import itertools
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection

from scoring.errors import InputError
from survey import links
from survey.celery import SWEEP_SECONDS
from survey.jobs.queue import wake

EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}
START_SECONDS = 60
STOP_SECONDS = 5


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def claim_address(host: str, port: int) -> None:
    """Fail early, and plainly, if the address is taken."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --host or --port."
        ) from None
    name = socket.gethostname() if host in EVERYWHERE else _bracketed(host)
    links.remember_address(f"http://{name}:{port}")


def _commands(host: str, port: int) -> dict[str, list[str]]:
    celery = [sys.executable, "-m", "celery", "--quiet", "--app", "survey.celery"]
    return {
        "web server": [
            *(sys.executable, "-m", "granian", "--interface", "wsgi", "--host", host, "--port", str(port)),
            *("--workers", os.environ.get("POLYPSPOT_WEB_WORKERS", "2"), "--blocking-threads", "4"),
            # The default would let a few slow phones hold every connection.
            *("--backpressure", "2048", "--backlog", "2048", "--no-ws", "--respawn-failed-workers"),
            *("--workers-kill-timeout", "3", "--log-level", "error", "survey.wsgi:application"),
        ],
        "worker": [
            *celery,
            "worker",
            "--pool",
            "solo",
            "--without-mingle",
            "--without-gossip",
            "--without-heartbeat",
        ],
    }


def serve(host: str, port: int, on_ready: Callable[[], None]) -> None:
    """Run until told to stop, starting again any part that dies."""
    environment = {
        **os.environ,
        # Celery's warning about root concerns pickled messages, which it does not accept here.
        "PYTHONWARNINGS": "ignore:You're running the worker with superuser privileges",
        "POLYPSPOT_DATA": str(settings.DATA_DIR),
        "POLYPSPOT_HOSTS": ",".join(
            [*settings.ALLOWED_HOSTS, "*" if host in EVERYWHERE else _bracketed(host)]
        ),
    }
    commands = _commands(host, port)
    stop = threading.Event()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        signal.signal(getattr(signal, name), lambda *_: stop.set())
    connection.close()

    def start(part: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            commands[part],
            env=environment,
            cwd=Path(__file__).parents[1],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )

    parts = {"web server": start("web server")}
    try:
        _wait_for(EVERYWHERE.get(host, host), port, parts["web server"])
        parts |= {part: start(part) for part in commands if part not in parts}
        on_ready()
        for second in itertools.count():
            if second % SWEEP_SECONDS == 0:
                wake()
            if stop.wait(1):
                break
            for part, process in parts.items():
                if process.poll() is not None:
                    print(
                        f"The {part} stopped ({process.returncode}), and is started again.", file=sys.stderr
                    )
                    parts[part] = start(part)
    finally:
        _stop(list(parts.values()))


def _wait_for(host: str, port: int, web: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while web.poll() is None and time.monotonic() < deadline:
        with suppress(OSError, http.client.HTTPException):
            client = http.client.HTTPConnection(host, port, timeout=START_SECONDS)
            client.request("GET", "/")
            client.getresponse().read()
            client.close()
            return
        time.sleep(0.1)
    raise InputError("The web server did not start. Its message is above.")


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            # Unfinished work is still owed in the database.
            process.kill()
