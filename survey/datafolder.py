"""The folder that holds everything stored. Settings read this before Django starts."""

import os
import secrets
from pathlib import Path

from filelock import FileLock


def location() -> Path:
    return Path(os.environ.get("POLYPSPOT_DATA") or "~/.polypspot").expanduser().resolve()


def secret(folder: Path) -> str:
    """The installation's secret, made on first use."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = folder / "secret"
    with FileLock(folder / "secret.lock"):
        if not file.exists() or not file.stat().st_size:
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text().strip()
