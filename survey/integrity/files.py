"""Whether the storage still holds every frame and clip, and their truth."""

import logging
import posixpath
import time
from collections import Counter

from botocore.exceptions import BotoCoreError, ClientError
from django.core.files.storage import default_storage

from survey.integrity.models import MissingFiles
from survey.studies.models import Stimulus

log = logging.getLogger(__name__)

EVERY_SECONDS = 60
_checked_at: float | None = None


def watch() -> None:
    """A periodic task. It logs what is missing when it starts, and whenever that changes."""
    global _checked_at
    first = _checked_at is None
    if _checked_at is None or time.monotonic() - _checked_at >= EVERY_SECONDS:
        _checked_at = time.monotonic()
        if check() or first:
            for missing in MissingFiles.objects.select_related("study"):
                log.error("%s", missing)


def check() -> bool:
    """Record what is missing, and return whether that has changed."""
    named = _named()
    stored = {name for folder in {posixpath.dirname(name) for *_, name in named} for name in _listed(folder)}
    if absent := {entry for entry in named if entry[-1] not in stored}:
        # Blanking or deleting may have replaced a file since the rows were read.
        absent &= _named()
    counts = dict(Counter(study for study, _ in {entry[:2] for entry in absent}))
    if counts == dict(MissingFiles.objects.values_list("study", "frames")):
        return False
    MissingFiles.objects.exclude(study__in=counts).delete()
    for study, frames in counts.items():
        MissingFiles.objects.update_or_create(study_id=study, defaults={"frames": frames})
    return True


def _named() -> set[tuple[int, int, str]]:
    rows = Stimulus.objects.order_by().values_list(
        "study", "id", "image", "video", "reference__labels", "reference__tracks"
    )
    return {(study, frame, name) for study, frame, *names in rows for name in names if name}


def _listed(folder: str) -> list[str]:
    try:
        return [posixpath.join(folder, name) for name in default_storage.listdir(folder)[1]]
    except FileNotFoundError:
        return []
    except (OSError, BotoCoreError, ClientError) as error:
        log.error("The file storage cannot be read: %s", error)
        return []
