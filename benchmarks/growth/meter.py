"""Measuring a request or a job in this process. It needs Django set up."""

import ctypes
import gc
import os
import resource
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from django.db import connection, transaction
from django.test import Client
from django.urls import resolve

from benchmarks.growth.cases import Cost
from benchmarks.growth.servers import children_of, used_so_far
from survey.staff.responses import was_taken
from tests.support.routes import all_routes

T = TypeVar("T")
# Each value of these is a piece of work of its own.
APART = ("table", "name")


@contextmanager
def undone() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def _resident(key: str) -> float:
    return int(Path("/proc/self/status").read_text().partition(f"{key}:")[2].split()[0]) / 1e3


def _cpu_seconds() -> float:
    """With those of the children, in which FFmpeg runs. One may outlive the work that started it."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    running = sum(used_so_far(child)[0] for child in children_of(os.getpid()))
    return time.process_time() + ended.ru_utime + ended.ru_stime + running


def measured(work: Callable[[], T]) -> tuple[T, Cost]:
    """Memory is how far the process grew, once it has handed back what it no longer uses."""
    queries: list[None] = []

    def count(execute: Any, *arguments: Any) -> Any:
        queries.append(None)
        return execute(*arguments)

    gc.collect()
    gc.freeze()
    ctypes.CDLL(None).malloc_trim(0)
    # This resets the peak.
    Path("/proc/self/clear_refs").write_text("5")
    with connection.execute_wrapper(count):
        megabytes, began = _resident("VmRSS"), _cpu_seconds()
        result = work()
        return result, Cost(_cpu_seconds() - began, len(queries), _resident("VmHWM") - megabytes)


@dataclass
class Notes:
    """The costs so far, with None for what has not done its work yet. Each scene measures its requests anew."""

    costs: dict[str, Cost | None] = field(default_factory=dict)
    scene: str = ""

    def name(self, *words: str) -> str:
        return " ".join([f"{self.scene}:"] * bool(self.scene) + list(words))


def did_its_work(method: str, response: Any) -> bool:
    """A page that sends one elsewhere has not, nor has a form that is refused or sent back."""
    if method == "GET":
        return response.status_code == 200
    return was_taken(response) or (response.status_code < 300 and "json" in response["Content-Type"])


class Meter(Client):
    """Measures the first request of each kind that does its work, so that no cache of its own helps it.

    Give a request `answers` where its work is to answer with that status.
    """

    def __init__(self, notes: Notes, **options: Any) -> None:
        super().__init__(SERVER_NAME="localhost", **options)
        self.notes, self.routes = notes, list(all_routes())

    def name_of(self, method: str, path: str) -> str:
        match = resolve(path)
        own = [route.template for route in self.routes if route.view is match.func]
        template = next((one for one in own if one == f"/{match.route}"), own[0])
        apart = (match.kwargs[key] for key in APART if key in match.kwargs and "logos" not in template)
        return self.notes.name(method, *apart, template)

    def request(self, answers: int | None = None, **request: Any) -> Any:
        def send() -> Any:
            response = Client.request(self, **request)
            if response.streaming:
                sum(map(len, response.streaming_content))
            return response

        method, costs = request["REQUEST_METHOD"], self.notes.costs
        name = self.name_of(method, request["PATH_INFO"])
        response, cost = (send(), costs[name]) if costs.get(name) else measured(send)
        response.worked = response.status_code == answers if answers else did_its_work(method, response)
        if response.worked:
            costs[name] = cost
        return response
