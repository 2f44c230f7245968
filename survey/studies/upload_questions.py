"""An upload that can be read in more than one way waits, with its files, until the researcher chooses."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scoring.ambiguity import Ambiguous, Choice
from scoring.errors import InputError
from survey.jobs.queue import LeaseLost, enqueue
from survey.studies import audit, storage
from survey.studies.models import Upload
from survey.studies.previews import overlay_png

KEPT_FOR = timedelta(days=7)
ANSWERED = "That question has been answered or discarded since this page was shown. Nothing was changed."
EXPIRED = f"Nobody answered its question within {KEPT_FOR.days} days, so the files were deleted."


def ask(upload: Upload, ambiguity: Ambiguous) -> None:
    """End the worker's turn with a question in place of an outcome."""
    with storage.storing("uploads") as store:
        question = {
            # One upload may ask several in turn, and an older tab must not answer a later one.
            "key": secrets.token_hex(8),
            "text": ambiguity.question,
            "multiple": ambiguity.multiple,
            "choices": [_stored(choice, store) for choice in ambiguity.choices],
        }
        if not Upload.objects.filter(id=upload.id, finished=False).update(finished=True, question=question):
            raise LeaseLost


def _stored(choice: Choice, store: storage.Store) -> dict[str, Any]:
    previews = [
        {
            "frame": preview.frame,
            "size": list(preview.size),
            "overlay": store(overlay_png(preview), ".png"),
            "picture": store(preview.jpeg, ".jpg") if preview.jpeg else "",
        }
        for preview in choice.previews
    ]
    return vars(choice) | {"previews": previews}


@transaction.atomic
def answer(upload: Upload, key: str, chosen: Sequence[int], actor: object) -> None:
    """Have the files read again with the options of the chosen choices, which are given by their indices."""
    upload, question = _still_asking(upload, key)
    choices = [choice for index, choice in enumerate(question["choices"]) if index in chosen]
    if not choices or (len(choices) > 1 and not question["multiple"]):
        raise InputError("Choose at least one first." if question["multiple"] else "Choose one first.")
    options = dict(upload.options)
    for choice in choices:
        for name, value in choice["options"].items():
            options[name] = [*options.get(name, []), *value] if isinstance(value, list) else value
    storage.discard(upload.preview_files)
    Upload.objects.filter(id=upload.id).update(
        options=options, question=None, finished=False, done=0, total=0
    )
    enqueue(upload.kind, upload.id)
    labels = "; ".join(choice["label"] for choice in choices)
    audit.record(upload.study, actor, f'Answered "{labels}" about {_name(upload)}')


@transaction.atomic
def discard(upload: Upload, key: str, actor: object) -> None:
    upload, _ = _still_asking(upload, key)
    storage.discard(upload.all_files)
    audit.record(upload.study, actor, f"Discarded {_name(upload)}")
    upload.delete()


@transaction.atomic
def discard_replaced(upload: Upload, alike: QuerySet[Upload]) -> None:
    """Delete the earlier ones among `alike` that wait for an answer, since pages now show `upload` in their place."""
    upload.study.lock()
    for earlier in alike.filter(id__lt=upload.id, question__isnull=False):
        storage.discard(earlier.all_files)
        earlier.delete()


def expire() -> None:
    """Delete the files that nobody came back to: they may show patients' details or hold people's answers."""
    for upload in Upload.objects.filter(question__isnull=False, created_at__lt=timezone.now() - KEPT_FOR):
        with transaction.atomic():
            waiting = Upload.objects.filter(id=upload.id, question__isnull=False)
            if waiting.update(question=None, files={}, error=EXPIRED):
                storage.discard(upload.all_files)


def _still_asking(upload: Upload, key: str) -> tuple[Upload, dict[str, Any]]:
    current = upload.study.lock().uploads.filter(id=upload.id).first()
    if not current or not current.question or current.question["key"] != key:
        raise InputError(ANSWERED)
    return current, current.question


def _name(upload: Upload) -> str:
    name = upload.options.get("name")
    return f"the upload of {name}" if name else "the uploaded files"
