"""Our own PostgreSQL and Redis, on loopback. `python -m tests.support.services CMD` runs CMD on them."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda folder: float(folder.parent.name))
    found = shutil.which(name, path=os.pathsep.join([*map(str, reversed(debian)), os.environ["PATH"]]))
    assert found, f"{name} is not installed"
    return found


class Service:
    user = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="polypspot-service-"))
        self.port = free_port()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def run(self, *command):
        return subprocess.run(command, user=self.user, cwd=self.folder, capture_output=True, check=False)

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command(), user=self.user, cwd=self.folder, **quiet)
        wait_until(self.answers, type(self).__name__)

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(signal.SIGCONT)
        self.process.send_signal(how)
        self.process.wait()


class Postgres(Service):
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None

    def __init__(self, *options):
        self.options = options

    @property
    def url(self):
        return f"postgres://polypspot@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        done = self.run(
            program("initdb"), "-D", "data", "-U", "polypspot", "-A", "trust", "-E", "UTF8", "--no-sync"
        )
        assert done.returncode == 0, done.stderr

    def command(self):
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [program("postgres"), "-D", "data", *address, *self.options]

    def answers(self):
        return self.run(program("pg_isready"), "-h", "127.0.0.1", "-p", str(self.port)).returncode == 0


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        return b"PONG" in self.run(program("redis-cli"), "-p", str(self.port), "ping").stdout


if __name__ == "__main__":
    # Nothing crashes this server, so it need not wait for the disk.
    with Postgres("--fsync=off", "--full_page_writes=off") as postgres, Redis() as redis:
        settings = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        code = subprocess.call(sys.argv[1:], env=os.environ | settings)
    sys.exit(code)
