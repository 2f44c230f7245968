"""The Compose file's services as plain processes. Only host names, ports and paths are replaced."""

import re
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack
from graphlib import TopologicalSorter
from pathlib import Path

from tests.deploy import compose
from tests.deploy.names import name_service
from tests.deploy.programs import ROOT, attempt, bare_environment, poll, program, succeeded
from tests.support.services import Postgres, free_port

# Replicas of the web service share a port, as containers do, so each has an address of its own.
WEB_HOSTS = ["127.0.0.2", "127.0.0.3"]


class Stack(ExitStack):
    def __init__(self, **settings):
        super().__init__()
        self.services = compose.resolve(**settings)
        self.ports = {inside: free_port() for inside in (5432, 6379, 8000, 8080, 8081, 8443)}
        self.processes = {}
        # Not pytest's folder, which PostgreSQL's user cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="polypspot-stack-"))
        self.folder.chmod(0o755)
        self.callback(shutil.rmtree, self.folder)
        for name in ("data", "passwords", "postgres", "caddy", "logs"):
            (self.folder / name).mkdir()
        self.url = self.local(self.services["web"]["environment"]["POLYPSPOT_URL"])

    def local(self, text, replica=0):
        web, port = WEB_HOSTS[replica], self.ports
        places = {
            "http://localhost:8000": f"http://localhost:{port[8080]}",
            "https://localhost": f"https://localhost:{port[8443]}",
            "127.0.0.1:8000": f"{web}:{port[8000]}",
            "0.0.0.0": web,
            "postgres:5432": f"127.0.0.1:{port[5432]}",
            "redis:6379": f"127.0.0.1:{port[6379]}",
            **{str(inside): str(outside) for inside, outside in port.items()},
            "/app/": f"{ROOT}/deploy/",
            "/etc/caddy/": f"{self.folder}/",
            **{path: f"{self.folder}{path}" for path in ("/data", "/passwords", "/caddy")},
        }
        pattern = "|".join(
            rf"^{re.escape(place)}" if place.startswith("/") else rf"\b{re.escape(place)}\b"
            for place in places
        )
        return re.sub(pattern, lambda found: places[found[0]], text)

    def _options(self, name):
        settings = compose.environment(self.services[name])
        # The address of an outside service is already real.
        env = {key: text if key.startswith("AWS_") else self.local(text) for key, text in settings.items()}
        if name == "postgres":
            return {"env": bare_environment(self.folder), "cwd": self.folder, "user": Postgres.user}
        return {"env": bare_environment(self.folder) | env, "cwd": self.folder / "data"}

    def _command(self, words, replica=0):
        return [program(words[0]), *(self.local(word, replica) for word in words[1:])]

    def attempt(self, *arguments, **changes):
        """As `docker compose exec web polypspot ...`."""
        options = self._options("web")
        options["env"] |= changes
        return attempt([program("polypspot"), *arguments], **options)

    def run(self, *arguments, **changes):
        return succeeded(self.attempt(*arguments, **changes))

    def healthy(self, name, replica=0):
        _, *words = self.services[name]["healthcheck"]["test"]
        return attempt(self._command(words, replica), **self._options(name)).returncode == 0

    def replicas(self, name):
        return range(self.services[name].get("deploy", {}).get("replicas", 1))

    def up(self, *names):
        """Start these services, or all, in the order and on the conditions that the file gives."""
        needs = {name: service.get("depends_on", {}) for name, service in self.services.items()}
        started = [name for name in TopologicalSorter(needs).static_order() if name in (names or needs)]
        for name in started:
            for needed, need in needs[name].items():
                self._wait(needed, need["condition"])
            for replica in self.replicas(name):
                self.start(name, replica)
        for name in started:
            once = self.services[name]["restart"] == "no"
            self._wait(name, "service_completed_successfully" if once else "service_healthy")

    def _wait(self, name, condition):
        for replica in self.replicas(name):
            process = self.processes[name, replica]
            if condition == "service_completed_successfully":
                assert process.wait(120) == 0, self.log(name)
            else:
                poll(lambda p=process, r=replica: p.poll() is not None or self.healthy(name, r), name)
                assert process.poll() is None, self.log(name)

    def start(self, name, replica=0):
        port = {inside: str(outside) for inside, outside in self.ports.items()}
        place = {
            "web": ["--port", port[8000]],
            "postgres": ["-D", "postgres", "-h", "127.0.0.1", "-p", port[5432], "-k", ""],
            "redis": ["--bind", "127.0.0.1", "--port", port[6379]],
        }
        if name == "postgres":
            self._make_database()
        if name == "proxy":
            self._place_caddyfile()
        command = [*self._command(self.services[name]["command"], replica), *place.get(name, [])]
        with (self.folder / "logs" / name).open("a") as log:
            self.processes[name, replica] = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._options(name)
            )
        self.callback(self.stop, name, replica)

    def stop(self, name, replica=0):
        """With the signal that Docker sends. Returns the exit code."""
        process = self.processes[name, replica]
        process.send_signal(signal.SIGINT if name == "postgres" else signal.SIGTERM)
        try:
            return process.wait(60)
        finally:
            process.kill()

    def log(self, name):
        return (self.folder / "logs" / name).read_text()

    def _make_database(self):
        """What PostgreSQL's image does on an empty volume."""
        settings, options = self.services["postgres"]["environment"], self._options("postgres")
        user, password = settings["POSTGRES_USER"], self.local(settings["POSTGRES_PASSWORD_FILE"])
        if Postgres.user:
            shutil.chown(self.folder / "postgres", Postgres.user)
        initdb = [program("initdb"), "-D", "postgres", "-U", user, "--pwfile", password, "--no-sync"]
        succeeded(attempt([*initdb, "-A", "scram-sha-256"], **options))
        alone = [program("postgres"), "--single", "-D", "postgres", "postgres"]
        subprocess.run(
            alone, input=f"CREATE DATABASE {user}".encode(), capture_output=True, check=True, **options
        )

    def _place_caddyfile(self):
        names = self.enter_context(name_service(WEB_HOSTS[: len(self.replicas("web"))]))
        text = self.local((ROOT / "deploy" / "Caddyfile").read_text())
        for anchor, line in {
            "admin off": "default_bind 127.0.0.1",
            "versions ipv4": f"resolvers {names}",
        }.items():
            assert text.count(anchor) == 1
            text = text.replace(anchor, f"{anchor}\n{line}")
        (self.folder / "Caddyfile").write_text(text)
