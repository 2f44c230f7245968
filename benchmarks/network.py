"""Running a network through `evaluate`, `import_model` and the admin's job, against benchmarks/plain_network.py.

The commands and the bare loop are timed as whole processes. The job is timed in a process that has started, as a
worker's has. The network must take RGB of a fixed size with ImageNet's mean and SD, and give logits.
"""

import itertools
import json
import os
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import plain_network
from benchmarks.measure import output_of, require, timed

MANAGE = [sys.executable, Path(__file__).parents[1] / "manage.py"]
DECLARED = ["--normalise", "imagenet", "--output", "logits"]
TARGET = 1.3


def repeat_source(source: Path, frames: int, folder: Path) -> Path:
    for part in ("images", "masks"):
        (folder / part).mkdir(parents=True)
        files = sorted((source / part).iterdir(), key=lambda file: file.stem)
        for number, file in zip(range(frames), itertools.cycle(files)):
            shutil.copyfile(file, folder / part / f"{number}{file.suffix}")
    return folder


def time_jobs(network: str, name: str) -> None:
    """Print the seconds of the job that shows a few frames, and of the job that runs them all. It needs Django."""
    from survey.ai.uploads import import_job, upload_model
    from survey.studies.models import Study
    from survey.studies.upload_questions import answer

    study = Study.objects.get()
    with Path(network).open("rb") as file:
        upload = upload_model(study, name, 0.5, {"net.onnx": file}, "", normalise="imagenet", output="logits")
    _, preview = timed(lambda: import_job(upload.id))
    upload.refresh_from_db()
    answer(upload, upload.question["key"], [0], "")
    _, whole = timed(lambda: import_job(upload.id))
    assert study.model_runs.get(name=name).network
    print(json.dumps([preview, whole]))


def one_round(network: Path, source: Path, env: dict[str, str], name: str) -> dict[str, float]:
    def command(*arguments: str | Path) -> tuple[str, float]:
        return timed(lambda: output_of([*MANAGE, *arguments], env))

    loop, bare = timed(
        lambda: output_of([sys.executable, plain_network.__file__, network, source / "images"])
    )
    jobs = f"from benchmarks.network import time_jobs; time_jobs({str(network)!r}, 'job {name}')"
    preview, job = json.loads(command("shell", "-v", "0", "-c", jobs)[0])
    return {
        "bare": bare,
        "bare, without its start": float(loop),
        "evaluate": command("evaluate", source, network, *DECLARED)[1],
        "import_model": command("import_model", "study", network, "--name", name, *DECLARED)[1],
        "the admin's job": job,
        "the admin's preview": preview,
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("network", type=Path)
    parser.add_argument("source", type=Path, help="images/ and masks/, with the same names")
    parser.add_argument(
        "--frames", type=int, nargs="+", default=[65, 650], help="repeats the source to so many"
    )
    parser.add_argument("--runs", type=int, default=3, help="the median of so many is reported")
    options, targets = parser.parse_args(), {}
    for frames in options.frames:
        with TemporaryDirectory() as scratch:
            source = repeat_source(options.source, frames, Path(scratch, "source"))
            env = os.environ | {"POLYPSPOT_DATA": str(Path(scratch, "data"))}
            output_of([*MANAGE, "import_study", source, "--slug", "study"], env)
            rounds = [one_round(options.network, source, env, str(run)) for run in range(options.runs)]
        seconds = {side: median(one[side] for one in rounds) for side in rounds[0]}
        for side, own in seconds.items():
            print(f"{frames:5} frames  {side:24}{own:6.2f} s{own / seconds['bare']:6.2f} times the bare loop")
        for side in ("evaluate", "import_model", "the admin's job"):
            targets[f"{side} within {TARGET} times on {frames} frames"] = (
                seconds[side] <= TARGET * seconds["bare"]
            )
    require(targets)


if __name__ == "__main__":
    main()
