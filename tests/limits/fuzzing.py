"""Ways to spoil a valid sample. POLYPSPOT_FUZZ=20 tries twenty times as many, and every value in every field."""

import copy
import csv
import io
import os
import traceback
from contextlib import contextmanager

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from scoring.errors import InputError

EFFORT = int(os.environ.get("POLYPSPOT_FUZZ", "1"))

WORST = ["a\0b", "9" * 5000]
TEXTS = [
    *WORST,
    *("", " ", "\ud800", "nan", "-inf", "1e999", "1e308", "1e-320", "-1", "0", "1,5", "²", "٣", "--1"),
    *("2147483648", "9" * 30, "9" * 400, "x" * 300, "a\r\nb", "../..", "{0}{", "%s%", '"', "<![x", "𝕏"),
    *("0001-01-01 00:00:00", "9999-12-31 23:59:59", "9999999x9999999"),
]
VALUES = [
    *TEXTS,
    *(None, True, 0, -1, 0.5, 2**31, 2**63, 10**400, 1e308, float("nan"), float("inf")),
    *([], {}, [[]], [None], {"\ud800": 1}, {"a\0": {}}),
]
texts = st.sampled_from(TEXTS) | st.text(max_size=8)


class Crashes:
    """Gathers one example of each crash, so that a run shows them all."""

    def __init__(self):
        self.found, self.accepted, self.refused = {}, 0, 0

    @contextmanager
    def watching(self, example):
        try:
            yield
        except InputError as error:
            self.refused += 1
            # It is printed, or stored as an upload's error.
            if "\0" in str(error) or any("\ud800" <= letter <= "\udfff" for letter in str(error)):
                self.note(error, example)
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in Rust is not an Exception.
            self.note(error, example)
        else:
            self.accepted += 1

    def note(self, error, example):
        frames = traceback.extract_tb(error.__traceback__)
        ours = [f for f in frames if "site-packages" not in f.filename and "/lib/python" not in f.filename]
        place = f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}"
        self.found.setdefault(place, f"{str(error)[:200]!a} from {example!a:.300}")

    def fuzz(self, examples, strategy, attempt):
        @settings(
            max_examples=examples * EFFORT, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @given(strategy)
        def run(example):
            with self.watching(example):
                attempt(example)

        run()
        self.check()

    def check(self):
        print(f"{self.accepted + self.refused} examples")
        assert not self.found, "\n".join(f"{place}: {example}" for place, example in self.found.items())


def places(document, path=()):
    yield path
    if isinstance(document, dict | list):
        for key in document if isinstance(document, dict) else range(len(document)):
            yield from places(document[key], (*path, key))


def replaced(document, path, value):
    """A copy with `value` at `path`, or with nothing there if `value` is Ellipsis."""
    if not path:
        return None if value is ... else value
    changed = copy.copy(document)
    if len(path) == 1 and value is ...:
        del changed[path[0]]
    else:
        changed[path[0]] = replaced(document[path[0]], path[1:], value)
    return changed


@st.composite
def spoilt_json(draw, document):
    for _ in range(draw(st.sampled_from([1, 1, 1, 2, 3]))):
        path = draw(st.sampled_from(list(places(document))[::-1]))
        document = replaced(document, path, draw(st.sampled_from([..., *VALUES])))
    return document


@st.composite
def spoilt_bytes(draw, data):
    data, random = bytearray(data), draw(st.randoms(use_true_random=True))
    for _ in range(random.choice([1, 1, 2, 5])):
        at = random.randrange(len(data) + 1)
        new = random.choice([b"", b"\0", b"\xff", b"\xff\xff\xff\x7f", b"9999", random.randbytes(1)])
        # Mostly in place, since binary formats stop at the first wrong offset.
        data[at : at + random.choice([len(new)] * 8 + [0, 1, len(data)])] = new
    return bytes(data)


def as_csv(rows):
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue().encode(errors="surrogatepass")


@st.composite
def spoilt_cells(draw, rows):
    rows, random = [list(row) for row in rows], draw(st.randoms(use_true_random=True))
    for _ in range(random.choice([1, 1, 2, 4])):
        row = random.choice(rows)
        at = random.randrange(len(row) + 1)
        other = random.choice(random.choice(rows) or [""])
        row[at : at + 1] = random.choice([[draw(texts)]] * 6 + [[other], []])
    return as_csv(rows)


def spoilt_table(rows):
    return st.one_of(spoilt_cells(rows), spoilt_bytes(as_csv(rows)))
