"""Notes to the user, on standard error, so that standard output holds only the result."""

import sys

from scoring.files.baseline import Baseline


def note(*notes: str) -> None:
    sys.stderr.write("".join(f"Note: {one}\n" for one in notes))


def note_demo(baseline: Baseline) -> None:
    if baseline.document["synthetic"]:
        note(
            f"This baseline is a demonstration: its {baseline.frames.noun}s are synthetic and its readers simulated."
        )
