"""Make the database's password on first start, in the folder given, and keep it ever after."""

import os
import secrets
import sys
from pathlib import Path


def write(path: Path, text: str, mode: int) -> None:
    draft = path.with_suffix(".new")
    with draft.open("w") as file:
        draft.chmod(mode)
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    password = folder / "postgres"
    if not password.exists():
        # PostgreSQL's container reads it as another user.
        write(password, secrets.token_hex(32), 0o644)
    # The client ignores a password file that others can read.
    write(folder / "pgpass", f"*:*:*:*:{password.read_text()}\n", 0o600)
