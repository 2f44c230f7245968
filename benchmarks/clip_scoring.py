"""Scoring simulated readers and a model on synthetic 1080p clips, against a plain loop.

Usage: python -m benchmarks.clip_scoring [--readers N] [--clips N] [--seconds N]. The target holds for the defaults.
"""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import require
from tests.support.installation import Installation

SIZE = {"readers": 150, "clips": 100, "seconds": 20}
TARGET_SECONDS = 10


def main() -> None:
    parser = argparse.ArgumentParser()
    for name, default in SIZE.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    size = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as scratch:
        shell = partial(Installation(Path(scratch)).run, "shell", "-v", "0", "-c")
        # In two processes, so that nothing is cached.
        for call in (f"build(**{size})", "measure()"):
            printed = shell(f"from benchmarks.clip_study import build, measure; {call}")
    own = json.loads(printed)
    print("{readers} simulated readers of {clips} synthetic clips of {seconds} s, at 1080p".format(**size))
    print(f"  {own['points']:,} points of readers, and {own['detections']:,} of a simulated model")
    print(
        f"  Polypspot       {own['everyone']:.2f} s ({own['cpu']:.2f} s of CPU), peak {own['megabytes']:.0f} MB"
    )
    print(f"  one more reader {own['one_more']:.2f} s")
    print(
        f"  plain loop      {own['plain']:.1f} s, scaled from a sample, without reading or storing anything"
    )
    print(
        f"  {own['plain'] / own['everyone']:.0f} times as fast; {own['differing']} of the sample's counts differ"
    )
    in_time = size != SIZE or own["everyone"] < TARGET_SECONDS
    require({f"scored in under {TARGET_SECONDS} s": in_time, "the same counts": not own["differing"]})


if __name__ == "__main__":
    main()
