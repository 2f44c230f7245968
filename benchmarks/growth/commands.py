"""Building a case with the real commands, each of which is measured as a whole process."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.growth import servers
from benchmarks.growth.cases import MODELS, SLUG, Case, Cost
from survey import standalone
from tests.support.services import free_port

CHECKOUT = Path(__file__).parents[2]


def all_commands() -> set[str]:
    files = (CHECKOUT / "survey/management/commands").glob("[!_]*.py")
    return {file.stem for file in files} | set(standalone.COMMANDS)


class Commands:
    def __init__(self, case: Case) -> None:
        self.case, self.costs = case, dict[str, Cost]()
        self.env = os.environ | {
            "PYTHONPATH": str(CHECKOUT),
            "POLYPSPOT_DATA": str(case.folder / "data"),
            "QUERIES": str(case.folder / "queries"),
        }

    def start(self, arguments: Sequence[object], data: str) -> "subprocess.Popen[bytes]":
        """A child's peak memory starts from its parent's, so this process imports little."""
        folder = self.case.folder
        with (folder / "printed").open("w") as printed:
            return subprocess.Popen(
                [sys.executable, "-m", "benchmarks.growth.counting", *map(str, arguments)],
                env=self.env | {"POLYPSPOT_DATA": str(folder / data)},
                cwd=folder,
                stdout=printed,
                stderr=printed,
            )

    def note(self, name: str, has_failed: bool, seconds: float, megabytes: float) -> None:
        folder = self.case.folder
        if has_failed:
            sys.exit(f"{name} failed in {folder}:\n{(folder / 'printed').read_text()}")
        if name != "shell":
            self.costs[name] = Cost(seconds, int((folder / "queries").read_text()), megabytes)

    def run(self, name: str, *arguments: object, data: str = "data", may_fail: bool = False) -> None:
        process = self.start([name, *arguments], data)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        has_failed = bool(process.returncode) and not may_fail
        self.note(name, has_failed, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3)

    def serve(self, *arguments: object, data: str, label: str = "") -> None:
        """Until it first answers. The queries are those of its first process."""
        port = free_port()
        with self.start([*arguments, "--port", port], data) as process:
            try:
                has_answered, used = servers.wait_for_answer(process, port), servers.used_so_far(process.pid)
            finally:
                process.terminate()
        self.note(label or str(arguments[0]), not has_answered, *used)
        shutil.rmtree(self.case.folder / data)

    def call(self, module: str, function: str, *more: object) -> None:
        """A function of this package, on the case, in a process that has Django set up."""
        imports = f"from pathlib import PosixPath; from {__package__} import {module}, cases"
        arguments = ", ".join([f"cases.{self.case!r}", *map(repr, more)])
        self.run("shell", "-v", "0", "-c", f"{imports}; {module}.{function}({arguments})")

    def build(self, source: Path | None) -> None:
        case, design, run = self.case, self.case.design, self.run
        shutil.rmtree(case.folder, ignore_errors=True)
        case.folder.mkdir(parents=True)
        self.call("inputs", "write_source", source)
        task = ["--ratings", design.rating] * bool(design.rating) + [
            "--diagnosis",
            "histology",
        ] * design.diagnosis
        run("import_study", "source", "--slug", SLUG, "--design", design.name, *task)
        if design.clips:
            run("confirm_identities", SLUG, "f0001")
        self.call("inputs", "write_answers")
        for model in range(MODELS):
            prompts = ["--prompts"] * (model == 0 and "aided" in design.conditions)
            run("import_model", SLUG, f"model-{model}.csv", "--name", f"Simulated {model}", *prompts)
        run("open_study", SLUG)
        run("import_readings", SLUG, "readings.csv")
        self.call("inputs", "add_people")
        run("invite", SLUG, "--count", case.readers)
        run("reset_login", "root", "--create")
        run("publish_baseline", SLUG, "baseline.json")
        run("evaluate", "source", "model-1.csv", "--baseline", "baseline.json")
        run("plan", *["baseline.json"] * (not design.clips))
        run("export", SLUG, "exported")
        # No worker runs, which it reports after its checks.
        run("health", may_fail=True)
        run("backup", "backup.zip")
        # The rest is done to the copy, so that the routes find an open study with its results.
        run("restore", "backup.zip", data="restored")
        if case.kind == "single":
            tags = ("--experience", "Q1", "--device", "Q2")
            run("import_qualtrics", SLUG, "qualtrics.csv", "--map", "map.csv", *tags, data="restored")
        run("close_study", SLUG, data="restored")
        run("accept_secret", data="restored")
        (case.folder / "backup.zip").unlink()
        self.serve("serve", data="restored")
        self.serve("demo", "source", data="demo")
        if case.kind == "single":
            self.serve("demo", data="demo", label="synthetic demo")
