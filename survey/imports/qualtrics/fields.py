"""Single cells of a response: its status, dates, clicks and times."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import timezone

from scoring.errors import InputError
from scoring.files.characters import normalise_label
from scoring.files.numbers import is_missing, parse_number
from scoring.files.tables import Row
from survey.imports.qualtrics.header import EXPORT_AGAIN, Column

# What Qualtrics writes, on request, for a question that was seen but not answered.
UNANSWERED = -99
PREVIEW, TEST, SPAM = "previews", "test responses", "spam"
# A status is a sum of flags. The others are 4 for imported, 16 for offline and 32 for an employee survey.
FLAGS = {8: SPAM, 1: PREVIEW, 2: TEST}
STATUS_LABELS = {
    normalise_label(label): code
    for code, labels in {
        0: ("IP Address", "Normal", "Dirección IP"),
        1: ("Survey Preview", "Vista previa de la encuesta"),
        2: ("Survey Test",),
        4: ("Imported",),
        8: ("Spam",),
        9: ("Survey Preview Spam",),
        12: ("Imported Spam",),
        16: ("Offline",),
        17: ("Offline Survey Preview",),
    }.items()
    for label in labels
}
# A spreadsheet saves these in its own language.
TRUE = {"1", "true", "verdadero", "wahr", "vrai", "vero"}
FALSE = {"0", "false", "falso", "falsch", "faux", ""}


def text(row: Row, column: Column | None) -> str:
    return row.text(str(column.at)) if column else ""


def answer(row: Row, column: Column | None) -> str:
    """A cell's text, with a code written one way whatever a spreadsheet did to it."""
    given = " ".join(text(row, column).split())
    whole, _, decimals = given.replace(",", ".").partition(".")
    if whole.lstrip("-").isdecimal() and decimals in ("0", "00"):
        given = whole
    return "" if given == str(UNANSWERED) else given


def reader(row: Row, column: Column) -> str:
    name = text(row, column)
    if not 0 < len(name) <= 200 or not name.isprintable():
        raise InputError(f"{row.place}: the ResponseId is missing or damaged. {EXPORT_AGAIN}")
    return name


def not_real(row: Row, status: Column | None, channel: Column | None) -> str:
    """Why the response is not a reader's, or "" if it is."""
    given = answer(row, status) if status else "0"
    code = int(given) if given.isdecimal() and len(given) < 3 else STATUS_LABELS.get(normalise_label(given))
    if code is None or code >= 64:
        raise InputError(
            f'{row.place}: the Status "{given[:40]}" is not known, so this may be a preview or spam. '
            'Export from Qualtrics with "Use numeric values".'
        )
    by_channel = {"preview": PREVIEW, "test": TEST}.get(text(row, channel).lower(), "")
    return next((reason for flag, reason in FLAGS.items() if code & flag), by_channel)


def finished(row: Row, column: Column | None) -> bool:
    given = answer(row, column)
    if normalise_label(given) not in TRUE | FALSE:
        raise InputError(f'{row.place}: Finished is "{given[:40]}". It must be True, False, 1 or 0.')
    return normalise_label(given) in TRUE


def moment(row: Row, column: Column | None) -> str:
    """The time in ISO form, or "" where it is written otherwise: 02/03/2026 could be either month."""
    try:
        when = datetime.fromisoformat(text(row, column))
    except ValueError:
        return ""
    return (when if when.tzinfo or not column else timezone.make_aware(when, _zone(column))).isoformat()


def _zone(column: Column) -> ZoneInfo | None:
    try:
        return ZoneInfo(str(column.key["timeZone"]))
    except (KeyError, ValueError, OSError):
        return None


def whole(row: Row, at: int) -> int | None:
    cell = row.cells[at]
    if not cell:
        return None
    # Nearly every cell takes the short way.
    return int(cell) if cell.isdecimal() and len(cell) < 10 else row.integer(str(at))


def seconds(row: Row, at: int) -> float | None:
    """Qualtrics times to the millisecond and never groups thousands, so 5.441 is not in doubt."""
    cell = row.cells[at].strip()
    if is_missing(cell):
        return None
    value = parse_number(cell)
    if value is None or (value < 0 and value != UNANSWERED):
        raise InputError(
            f'{row.place}, column {at + 1}: "{cell[:40]}" is not a time in seconds. {EXPORT_AGAIN}'
        )
    return value


def clicks(row: Row, columns: list[int], tag: str) -> list[tuple[int, int]] | None:
    """The pixels clicked. None means empty cells, which do not say whether the frame was shown."""
    if not any(row.cells[columns[0] : columns[-1] + 1]):
        return None
    values = [whole(row, at) for at in columns]
    points = []
    for x, y in zip(values[::2], values[1::2], strict=True):
        if x in (None, UNANSWERED) and y in (None, UNANSWERED):
            continue
        if x is None or y is None or min(x, y) < 0:
            raise InputError(f"{row.place}: a click on {tag} needs an x and a y, from 0 up. {EXPORT_AGAIN}")
        points.append((x, y))
    return points if points or UNANSWERED in values else None
