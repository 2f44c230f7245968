"""The admin's pages, downloads and the analysis, at the paper's size and at 10,000 simulated readers.

Usage: python -m benchmarks.admin {embedded,postgres} [SOURCE]
"""

import sys
from functools import partial
from pathlib import Path

from benchmarks.export import READERS, export
from benchmarks.load import installed
from benchmarks.measure import require, timed
from benchmarks.studies import add_study, synthetic_source
from tests.deploy.visitor import Visitor

SIZES = {"few": READERS, "many": 10_000}
PAGES = [
    *("", "frames/", "invite/", "readings/", "readings/?show=outliers", "benchmark/", "log/"),
    *(f"results/{page}/" for page in ("baseline", "gallery", "mistakes", "planning")),
    *(f"download/{name}" for name in ("readers.csv", "results.xlsx", "report.html", "readings.csv")),
]


def main() -> None:
    with installed(sys.argv[1]) as installation:
        source = Path(sys.argv[2]) if sys.argv[2:] else synthetic_source(installation.folder / "source")
        for slug, readers in SIZES.items():
            add_study(installation, source, slug, readers)
            installation.run("invite", slug, "--count", readers)
            seconds, megabytes = export(installation, slug)
            print(
                f"The whole analysis of {readers:,} readers: {seconds:.0f} s, peak {megabytes:.0f} MB",
                flush=True,
            )
        targets = {}
        with (
            installation.serving() as printed,
            Visitor(printed["Admin"].removesuffix("/admin/")) as researcher,
        ):
            researcher.sign_in(printed)
            for page in PAGES:
                (_, few), (reply, many) = (
                    timed(partial(researcher.ok, f"/admin/studies/{slug}/{page}"), 5) for slug in SIZES
                )
                name = page or "overview"
                print(
                    f"  {name:26}{1000 * few:5.0f} ms, then {1000 * many:5.0f} ms for "
                    f"{len(reply.content) / 1e6:4.1f} MB: {many / few:.1f} times"
                )
                # A page that waits for the worker is quick too, but is no download.
                targets[f"{name} is served"] = not reply.history
                targets[f"{name} within a second, and 0.1 s a megabyte"] = many < 1 + len(reply.content) / 1e7
    require(targets)


if __name__ == "__main__":
    main()
