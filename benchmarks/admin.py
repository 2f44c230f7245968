"""The admin's pages, a download and the analysis, at the paper's size and at 10,000 simulated readers.

Usage: python -m benchmarks.admin {embedded,postgres} [SOURCE]
"""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.export import READERS, export
from benchmarks.load import installed
from benchmarks.measure import require, timed
from benchmarks.studies import add_study, synthetic_source
from tests.support.browsers import launch, sign_in

MANY = 10_000
PAGES = [
    "",
    "readings/",
    "invite/",
    "results/",
    "results/gallery/",
    "results/mistakes/",
    "download/readers.csv",
]


def main() -> None:
    with installed(sys.argv[1]) as installation, sync_playwright() as playwright:
        source = Path(sys.argv[2]) if sys.argv[2:] else synthetic_source(installation.folder / "source")
        for slug, readers in (("few", READERS), ("many", MANY)):
            add_study(installation, source, slug, readers)
            installation.run("invite", slug, "--count", readers)
            seconds, megabytes = export(installation, slug)
            print(
                f"The whole analysis of {readers:,} readers: {seconds:.0f} s, peak {megabytes:.0f} MB",
                flush=True,
            )
        targets = {}
        with installation.serving() as printed:
            requests = sign_in(launch(playwright).new_page(), printed).request
            for page in PAGES:
                few, many = (
                    timed(
                        lambda slug=slug, page=page: requests.get(
                            f"{printed['Admin']}studies/{slug}/{page}", fail_on_status_code=True
                        ),
                        5,
                    )[1]
                    for slug in ("few", "many")
                )
                print(
                    f"  {page or 'overview':22}{1000 * few:5.0f} ms, then {1000 * many:5.0f} ms: {many / few:.1f} times"
                )
                targets[f"{page or 'overview'} within a second"] = many < 1
    require(targets)


if __name__ == "__main__":
    main()
