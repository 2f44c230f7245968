"""Building a case with the real commands, each of which is measured as a whole process."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.growth.cases import MODELS, SLUG, Case, Cost
from survey import standalone

CHECKOUT = Path(__file__).parents[2]
SERVERS = {"serve", "demo"}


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

    def run(self, *arguments: object, label: str = "", data: str = "data", may_fail: bool = False) -> Cost:
        """A child's peak memory starts from its parent's, so this process imports little."""
        folder, words = self.case.folder, list(map(str, arguments))
        with (folder / "printed").open("w") as printed:
            process = subprocess.Popen(
                [sys.executable, "-m", "benchmarks.growth.counting", *words],
                env=self.env | {"POLYPSPOT_DATA": str(folder / data)},
                cwd=folder,
                stdout=printed,
                stderr=printed,
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode and not may_fail:
            sys.exit(f"{words[0]} failed in {folder}:\n{(folder / 'printed').read_text()}")
        cost = Cost(
            usage.ru_utime + usage.ru_stime, int((folder / "queries").read_text()), usage.ru_maxrss / 1e3
        )
        if words[0] != "shell":
            self.costs[label or words[0]] = cost
        return cost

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
        shutil.rmtree(case.folder / "restored")
        (case.folder / "backup.zip").unlink()
