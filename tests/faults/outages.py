"""Faults of Redis and PostgreSQL. Each checks that it struck, and leaves the rig running."""

import signal
import time
from contextlib import contextmanager

from tests.faults.processes import frozen, is_frozen, kill_family, until
from tests.support.services import program


@contextmanager
def stopped(service, how=signal.SIGKILL):
    service.stop(how)
    try:
        yield
    finally:
        service.start()


def _ask_redis(rig, *command):
    database = rig.installation.env["REDIS_URL"]
    return rig.redis.run(program("redis-cli"), "-u", database, *command).stdout.decode().strip()


@contextmanager
def _with_an_idle_worker(rig, hall):
    """A busy worker needs no broker to find its next job, which would hide a failure to reconnect."""
    hall.begin()
    rig.settle(hall.study)
    yield
    assert not hall.ledger.failures, "a reader was held up by Redis"
    # Before any later fault's readers can wake the worker.
    rig.settle(hall.study)


def stop_redis(rig, hall, form):
    with _with_an_idle_worker(rig, hall):
        hall.read()
        with stopped(rig.redis):
            hall.finish()
            time.sleep(form.outage_seconds)
            assert not rig.redis.answers(), "Redis was up before the readers finished"


def freeze_redis(rig, hall, form):
    with _with_an_idle_worker(rig, hall):
        hall.read()
        with frozen(rig.redis.process.pid):
            hall.finish()
            time.sleep(form.outage_seconds)
            assert is_frozen(rig.redis.process.pid), "Redis thawed before the readers finished"


def flush_redis(rig, hall, form):
    # The worker is held still, so that the messages are there to be lost.
    with _with_an_idle_worker(rig, hall), frozen(rig.worker):
        until(lambda: "blocked_clients:0" in _ask_redis(rig, "info", "clients"), "the worker's poll to lapse")
        hall.read()
        assert _ask_redis(rig, "flushall") == "OK"
        hall.finish()
        until(lambda: int(_ask_redis(rig, "llen", "polypspot")), "a message to lose")
        assert _ask_redis(rig, "flushall") == "OK"


def _restart_postgres(rig, hall, form, strike, state_left):
    hall.begin()
    hall.read()
    strike()
    with stopped(rig.postgres, signal.SIGINT):
        hall.suffer()
        control = rig.postgres.run("env", "LC_ALL=C", program("pg_controldata"), "data").stdout.decode()
        assert f" {state_left}\n" in control, control
        assert rig.health() == (503, ["database"]), "health missed the database"
        time.sleep(form.outage_seconds)
    hall.finish()


def restart_postgres(rig, hall, form):
    _restart_postgres(rig, hall, form, lambda: None, "shut down")


def crash_postgres(rig, hall, form):
    _restart_postgres(rig, hall, form, lambda: kill_family(rig.postgres.process.pid), "in production")
