"""How long short work waits while the worker has long work: an upload, a mailing and a reader's score.

Usage: python -m benchmarks.queues {embedded,postgres} [--against RELEASE] [--source FOLDER] [--readers N].
RELEASE is a folder with another release. The times run until the work is done, so it started sooner.
"""

import argparse
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from aiosmtpd.controller import Controller

from benchmarks.load import installed
from benchmarks.measure import require
from benchmarks.studies import add_study, synthetic_source
from benchmarks.worker_site import Site, seconds_until, served
from scoring.files.images.opening import encode_labels
from scoring.files.sources import read_source
from tests.support.installation import Installation
from tests.support.services import free_port
from tests.support.studies import PLAN, write_source

STUDIES = [f"small-{number}" for number in range(20)]
UPLOADED_COPIES = 10
# The kinds of job that write a report, in either release.
REPORTS = ("report", "quiet report", "analyse")
TARGET_SECONDS, PATIENCE_SECONDS = 2, 5
# In one process, since each command takes seconds to start.
ADD_STUDIES = """
from django.core.management import call_command
for slug in {slugs}:
    call_command("import_study", "{source}", "--slug", slug)
    call_command("import_readings", slug, "{source}.csv")
    call_command("open_study", slug)
"""


class Postbox:
    received = 0

    async def handle_DATA(self, *_: object) -> str:
        self.received += 1
        return "250 OK"


@contextmanager
def receiving_mail(installation: Installation) -> Iterator[Postbox]:
    postbox = Postbox()
    server = Controller(postbox, "127.0.0.1", free_port())
    installation.env |= {
        "EMAIL_URL": f"smtp://127.0.0.1:{server.port}",
        "POLYPSPOT_MAIL_FROM": "a@example.org",
    }
    server.start()
    try:
        yield postbox
    finally:
        server.stop()


def add_small_studies(installation: Installation, slugs: list[str]) -> None:
    source = write_source(installation.folder / "small")
    rows = [
        f"simulated-{reader},{group},phone,{frame},{position},4,{100 + 4 * reader},180"
        for reader, group in enumerate(["<200", "200-1000", ">1000"] * 10)
        for position, frame in enumerate(PLAN, 1)
    ]
    source.with_suffix(".csv").write_text(
        "\n".join(["reader,experience,device,frame,position,seconds,x,y", *rows])
    )
    installation.run("shell", "-c", ADD_STUDIES.format(slugs=slugs, source=source))


def large_zip(source: Path) -> bytes:
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for frame in read_source(source):
            mask = encode_labels(255 * (frame.truth.labels > 0))
            for copy in range(UPLOADED_COPIES):
                archive.writestr(f"images/{copy}-{frame.name}.jpg", frame.jpeg)
                archive.writestr(f"masks/{copy}-{frame.name}.png", mask)
    return content.getvalue()


def short_work(site: Site, postbox: Postbox, slug: str) -> dict[str, float]:
    points = {"files": ("points.csv", "frame,x,y\npolyp-one,160,180")}
    upload = site.api(f"{slug}/models/", "POST", data={"name": "A model"}, files=points)["url"].partition(
        "studies/"
    )[2]
    seconds = {"an upload": seconds_until(lambda: site.api(upload)["status"] == "done", PATIENCE_SECONDS)}
    invite, before = f"/admin/studies/{slug}/invite/", postbox.received
    form = {"csrfmiddlewaretoken": site.researcher.cookies["csrftoken"], "pasted": "reader@example.org"}
    site.researcher.ok(f"{invite}contacts/", "POST", data=form)
    (stamp,) = re.findall(
        r'name="stamp" value="([^"]+)"', site.researcher.ok(f"{invite}email/invitation/").text
    )
    site.researcher.submit(f"{invite}email/invitation/", {"stamp": stamp})
    seconds["a mailing"] = seconds_until(lambda: postbox.received > before, PATIENCE_SECONDS)
    site.read(re.findall(r"/r/\w+/", site.researcher.ok(f"{invite}contacts.csv").text)[0])
    seconds["a score"] = site.seconds_until_scored(slug, PATIENCE_SECONDS)
    return seconds


def measure(site: Site, postbox: Postbox, frames: bytes) -> dict[str, bool]:
    """Each target, and whether it was met. Long work that ends too soon to test anything is a miss too."""
    targets = {}

    def report(during: str, slug: str, still: dict[str, tuple[str, ...]]) -> None:
        seconds = short_work(site, postbox, slug)
        waiting = site.jobs()
        times = ", ".join(f"{work} {own:.2f} s" for work, own in seconds.items())
        print(f"  {during}: {times.replace('inf', f'over {PATIENCE_SECONDS}')}", flush=True)
        targets.update({f"{work}, {during}": own < TARGET_SECONDS for work, own in seconds.items()})
        targets.update(
            {f"{work} still under way": bool({*kinds} & {*waiting}) for work, kinds in still.items()}
        )

    site.researcher.ok("/admin/studies/large/results/")
    site.researcher.submit("/admin/new/", {"title": "A long upload"}, files={"files": ("frames.zip", frames)})
    form = {"csrfmiddlewaretoken": site.researcher.cookies["csrftoken"], "margin": 5}
    site.researcher.ok("/admin/studies/large/benchmark/publish/", "POST", data=form)
    long_work = {"the report": REPORTS, "the upload": ("frames",), "the baseline": ("publish",)}
    report("during a large study's report and baseline, and a long upload", "first", long_work)
    for slug in STUDIES:
        site.researcher.ok(f"/admin/studies/{slug}/invite/links/", "POST", data=form | {"count": 1})
        # As if someone were looking at each, which asks for its whole report.
        site.researcher.ok(f"/admin/studies/{slug}/results/")
    report(f"with {len(STUDIES)} studies to update as well", "second", {"a report": REPORTS})
    return targets


def run(options: argparse.Namespace, release: Path | None) -> dict[str, bool]:
    print(release or "This checkout", flush=True)
    with installed(options.setup) as installation, receiving_mail(installation) as postbox:
        if release:
            installation.use_code(release)
        source = options.source or synthetic_source(installation.folder / "source")
        add_study(installation, source, "large", options.readers)
        add_small_studies(installation, [*STUDIES, "first", "second"])
        frames = large_zip(source)
        with served(installation) as site:
            return measure(site, postbox, frames)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("setup", choices=["embedded", "postgres"])
    parser.add_argument("--against", type=Path)
    parser.add_argument("--source", type=Path)
    parser.add_argument("--readers", type=int, default=10_000, help="of the large study")
    options = parser.parse_args()
    targets = run(options, None)
    if options.against:
        run(options, options.against)
    require(targets)


if __name__ == "__main__":
    main()
