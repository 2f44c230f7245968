"""Reading JSON and other small documents within limits, and the values that they hold."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scoring.errors import InputError
from scoring.files.kinds import Expected, naming_other_kinds
from scoring.files.signatures import Family

MAX_JSON_BYTES = 100_000_000
MAX_JSON_PARTS = 3_000_000  # "{}" takes thirty times its size in memory.
HEAD_BYTES = 8192
SHORTEN = "Leave out the images and the lowest scores that are not needed."
JSON = Expected("a JSON file", {Family.JSON, Family.TABLE}, "Give the COCO or labelme file.")


def read_bytes(path: Path, name: str, most: int) -> bytes:
    """A whole file of at most `most` bytes."""
    try:
        if path.stat().st_size > most:
            raise InputError(f"{name} is over {most // 10**6} MB. {SHORTEN}")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{name} cannot be read ({error.strerror}). Check its name and place.") from error


def read_head(path: Path) -> bytes:
    """The start of a file, to tell its format by. It is empty if the file cannot be read."""
    try:
        with path.open("rb") as file:
            return file.read(HEAD_BYTES)
    except OSError:
        return b""


def load_json(path: Path, name: str) -> Any:
    with naming_other_kinds(path, name, JSON):
        return _parse_json(path, name)


def _parse_json(path: Path, name: str) -> Any:
    data = read_bytes(path, name, MAX_JSON_BYTES)
    if data.count(b"{") + data.count(b"[") > MAX_JSON_PARTS:
        raise InputError(f"{name} holds more than {MAX_JSON_PARTS:,} lists and objects. {SHORTEN}")
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno}, column {error.colno}: this is not valid JSON ({error.msg}). "
            "Write it again as one JSON document."
        ) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not JSON in UTF-8. Write it again as that.") from error


@contextmanager
def pausing_collection() -> Iterator[None]:
    """A large document holds no cycles, yet the garbage collector would spend half of the time looking for them."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300  # False for NaN too.


def as_id(value: Any) -> str:
    """7, 7.0 and "7" are one id. What cannot be an id gives ""."""
    if is_number(value):
        return str(int(value)) if value == int(value) else ""
    return value.strip() if isinstance(value, str) else ""


def shown(value: Any) -> str:
    """A value as the file has it, for a message."""
    if value is None:
        return "missing"
    return json.dumps(value, ensure_ascii=False)[:200].encode(errors="replace").decode()
