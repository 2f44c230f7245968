"""Running the web server and the worker together."""

import http.client
import itertools
import logging
import os
import resource
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress

from django.conf import settings
from django.db import connection

from scoring.errors import InputError
from survey.jobs.queue import wake
from survey.site import cleanup, links
from survey.site.celery import SWEEP_SECONDS
from survey.site.stopping import StopSignal
from survey.site.supervising import Child

log = logging.getLogger(__name__)

EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# For each web process. A thread also waits for a slow client to send its request: see wsgi.py.
THREADS = 64
# For each web process. A browser keeps up to six open, and Granian's default would leave newcomers waiting.
CONNECTIONS = 8192
SLOW_START_SECONDS, START_SECONDS = 60, 600
PARTS = ["web", "worker", "scheduler"]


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


def commands(host: str, port: int) -> dict[str, list[str]]:
    return {
        "web": [
            *(sys.executable, "-m", "granian", "--interface", "wsgi", "--host", host, "--port", str(port)),
            *("--workers", os.environ.get("POLYPSPOT_WEB_WORKERS", "2"), "--blocking-threads", str(THREADS)),
            *("--backpressure", str(CONNECTIONS), "--backlog", "2048", "--no-ws", "--respawn-failed-workers"),
            *("--workers-kill-timeout", "3", "--log-level", "error", "survey.site.wsgi:application"),
        ],
        "worker": [
            *(sys.executable, "-m", "celery", "--quiet", "--app", "survey.site.celery", "worker"),
            *("--pool", "solo", "--without-mingle", "--without-gossip", "--without-heartbeat"),
        ],
    }


def serve(parts: list[str], host: str, port: int, on_ready: Callable[[], None]) -> None:
    """Run until told to stop, starting again any part that dies. This process is the scheduler."""
    anyone = "*" if host in EVERYWHERE and not settings.PUBLIC_URL else _bracketed(host)
    environment = {
        **os.environ,
        # Celery's warning about root concerns pickled messages, which it does not accept here.
        "PYTHONWARNINGS": "ignore:You're running the worker with superuser privileges",
        "POLYPSPOT_DATA": str(settings.DATA_DIR),
        "POLYPSPOT_HOSTS": ",".join([*settings.ALLOWED_HOSTS, anyone]),
    }
    stop = StopSignal()
    # Every reader holds a connection, and some systems allow only 256 open files by default.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_000)), hard))
    children = {
        part: Child(command, environment) for part, command in commands(host, port).items() if part in parts
    }
    try:
        if "web" in children and not wait_for(EVERYWHERE.get(host, host), port, children["web"], stop):
            return
        on_ready()
        connection.close()
        with cleanup.in_background() if "scheduler" in parts else nullcontext():
            _supervise(children, "scheduler" in parts, stop)
    finally:
        for child in children.values():
            child.process.terminate()
        for child in children.values():
            child.finish()


def _supervise(children: dict[str, Child], schedule: bool, stop: StopSignal) -> None:
    for second in itertools.count():
        if schedule and second % SWEEP_SECONDS == 0:
            wake()
        if stop.wait(1):
            break
        for part, child in children.items():
            if not child.running:
                # Unlike print, logging does not raise when the log's disk is full.
                log.warning("The %s process stopped, and is started again.", part)
                child.finish()
                child.start()


def wait_for(host: str, port: int, web: Child, stop: StopSignal) -> bool:
    """True once the web server answers, and False if we are told to stop first."""
    began, warned = time.monotonic(), False
    while web.running and not stop.wait(0.1):
        with (
            suppress(OSError, http.client.HTTPException),
            closing(http.client.HTTPConnection(host, port, timeout=10)) as client,
        ):
            client.request("GET", "/")
            client.getresponse().read()
            return True
        waited = time.monotonic() - began
        if waited > START_SECONDS:
            raise InputError(f"The web server did not answer in {START_SECONDS} s. {_load()}")
        if waited > SLOW_START_SECONDS and not warned:
            log.warning("The web server is still starting after %s s. %s", SLOW_START_SECONDS, _load())
            warned = True
    if stop.wait(0):
        return False
    if (code := web.process.returncode) < 0:
        hint = " The system does that when memory runs out." if -code == signal.SIGKILL else ""
        raise InputError(f"The web server was ended by {signal.Signals(-code).name} as it started.{hint}")
    raise InputError("The web server did not start. Its message is above.")


def _load() -> str:
    return (
        f"This machine may be overloaded or short of memory: its load is {os.getloadavg()[0]:.1f} "
        f"on {os.cpu_count()} cores."
    )
