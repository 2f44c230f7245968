"""The reader's script and styles, joined, minified and compressed. `make bundle` builds them.

The bundle is committed, so that installing needs no Node. It records the sources that it was built from.
"""

import gzip
import logging
import subprocess
from functools import cache
from hashlib import sha256
from pathlib import Path

log = logging.getLogger(__name__)

PROJECT = Path(__file__).resolve().parents[2]
STATIC = PROJECT / "frontend" / "static"
ESBUILD = PROJECT / "node_modules" / ".bin" / "esbuild"
ENTRY_POINTS = ("main.js", "notice.js", "reader.css", "designs.js", "designs.css", "clips.js", "clips.css")
# Readers' phones are not all new: iOS 14.0 has ES2020, and no `inset`.
OPTIONS = ("--bundle", "--minify", "--format=esm", "--target=es2020", "--supported:inset-property=false")


def source_digest(static: Path) -> str:
    """A hash of the reader's sources, whatever line endings Git gave them."""
    reader = static / "reader"
    sources = [static / "base.css", *sorted([*reader.rglob("[!.]*.js"), *reader.rglob("[!.]*.css")])]
    return sha256(b"\0".join(source.read_bytes().replace(b"\r\n", b"\n") for source in sources)).hexdigest()


@cache
def served_folder(static: Path = STATIC) -> str:
    """The folder that pages load from: the bundle, or the sources themselves once they are edited."""
    if (static / "bundle" / "sources.sha256").read_text().strip() == source_digest(static):
        return "bundle"
    log.warning('The reader\'s script or styles were edited, and load slowly until you run "make bundle".')
    return "reader"


def build(static: Path = STATIC) -> None:
    bundle = static / "bundle"
    command = [str(ESBUILD), *ENTRY_POINTS, *OPTIONS, f"--outdir={bundle}", "--log-level=warning"]
    subprocess.run(command, cwd=static / "reader", check=True)
    for name in ENTRY_POINTS:
        # WhiteNoise sends this copy to a browser that accepts gzip.
        (bundle / f"{name}.gz").write_bytes(gzip.compress((bundle / name).read_bytes(), mtime=0))
    (bundle / "sources.sha256").write_text(source_digest(static) + "\n")


if __name__ == "__main__":
    build()
