"""Running a network over clips through `evaluate`, against benchmarks/plain_clip_network.py, as whole processes.

FFmpeg's default conversion to RGB differs from Polypspot's by a level or two, which moves a few regions. So the plain
script runs once more on Polypspot's pictures, and must then give exactly the same counts and reaction times. The
network is as benchmarks/network.py takes it.
"""

import json
import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import plain_clip_network
from benchmarks.measure import output_of, require, timed
from benchmarks.network import DECLARED, MANAGE, TARGET
from scoring.video.clips import pictures


def some_clips(source: Path, every: int, folder: Path) -> Path:
    rows = ["clip,lesions"]
    for part in ("clips", "masks"):
        (folder / part).mkdir(parents=True)
    for clip in sorted((source.resolve() / "clips").iterdir())[::every]:
        (folder / "clips" / clip.name).symlink_to(clip)
        if (masks := clip.parents[1] / "masks" / clip.stem).exists():
            (folder / "masks" / clip.stem).symlink_to(masks)
        rows.append(f"{clip.stem},{int(masks.exists())}")
    (folder / "clips.csv").write_text("\n".join(rows))
    return folder


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("network")
    parser.add_argument("source", type=Path, help="clips/ and masks/, as the plain script takes them")
    parser.add_argument("--every", type=int, default=1, help="take only every so many clips")
    options, seconds = parser.parse_args(), {}
    with TemporaryDirectory() as scratch:
        network, source = options.network, some_clips(options.source, options.every, Path(scratch, "source"))
        env = os.environ | {"POLYPSPOT_DATA": str(Path(scratch, "data"))}
        own, plain = timed(lambda: output_of([sys.executable, plain_clip_network.__file__, network, source]))
        printed, seconds["evaluate"] = timed(
            lambda: output_of([*MANAGE, "evaluate", source, network, "--json", *DECLARED])
        )
        output_of([*MANAGE, "import_study", source, "--slug", "study"], env)
        _, seconds["import_model"] = timed(
            lambda: output_of([*MANAGE, "import_model", "study", network, "--name", "net", *DECLARED], env)
        )
        expected = plain_clip_network.score(network, str(source), pictures)
    row = json.loads(printed)
    row["seconds"] = [one["seconds"] for one in row["reactions"]]
    found = {name: row[name] for name in expected}
    print(f"plain script      {json.loads(own)}\n  on our pictures {expected}\nevaluate          {found}")
    for side, taken in {"plain script": plain, **seconds}.items():
        print(f"{side:14}{taken:7.2f} s{taken / plain:6.2f} times the plain script")
    targets = {f"{side} within {TARGET} times": taken <= TARGET * plain for side, taken in seconds.items()}
    require({"the same counts and reaction times": found == expected, **targets})


if __name__ == "__main__":
    main()
