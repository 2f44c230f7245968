"""Handing uploaded files to a worker."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.http import HttpRequest

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files.characters import visible
from scoring.files.folders import MAX_DEPTH
from survey.jobs.queue import LeaseLost, enqueue, jobs_for
from survey.site.progress import Progress
from survey.studies import upload_questions
from survey.studies.models import Study, Upload
from survey.studies.storage import storing

TOO_LARGE = "The server has too little memory to read these files. Send smaller pictures, or fewer at once."


def posted_files(request: HttpRequest) -> dict[str, IO[bytes]]:
    """Django drops a file's folder, so the page sends the paths beside the files."""
    files = request.FILES.getlist("files")
    paths = request.POST.get("paths", "").splitlines()
    names = paths if len(paths) == len(files) else [str(file.name) for file in files]
    if not files:
        raise InputError("Choose a file first.")
    if len(set(names)) < len(names):
        raise InputError("Two of the files have the same name. Choose their folder, or a zip of it.")
    _check_names(names)  # Before the caller makes a study for them.
    return dict(zip(names, files, strict=True))


def _check_names(names: Iterable[str]) -> None:
    for name in names:
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or not path.parts or not visible(name).isprintable():
            raise InputError(f'"{name}" cannot be the name of a file. Rename it.')
        if len(path.parts) > MAX_DEPTH:
            raise InputError(f"The files lie more than {MAX_DEPTH} folders deep. Choose their own folder.")


def receive(
    study: Study,
    kind: str,
    files: Mapping[str, IO[bytes]],
    admit: Callable[[Upload], None] | None = None,
    **options: Any,
) -> Upload:
    """`admit` runs in the transaction that queues the upload, and may refuse it."""
    _check_names(files)
    with storing("uploads") as store:
        stored = {name: store(file, "") for name, file in files.items()}
        with transaction.atomic():
            upload = Upload.objects.create(study=study, kind=kind, files=stored, options=options)
            if admit:
                admit(upload)
            enqueue(kind, upload.id)
    return upload


@contextmanager
def on_disk(files: Mapping[str, str]) -> Iterator[Path]:
    """The one uploaded file, or a folder of them, under the names that the user knows."""
    with TemporaryDirectory(prefix="polypspot-") as scratch:
        folder = Path(scratch) / "The upload"
        for name, stored in files.items():
            with default_storage.open(stored) as source:
                try:
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    target = (folder / name).open("wb")
                except OSError as error:
                    raise InputError(f'"{name}" cannot be used ({error.strerror}). Rename it.') from None
                with target:
                    shutil.copyfileobj(source, target)
        yield folder / next(iter(files)) if len(files) == 1 else folder


def process(upload_id: int, work: Callable[[Upload, Path, Progress], None]) -> None:
    """Run `work`, which must call `finish` in the transaction that stores its outcome.

    An upload whose options say `ask` waits for an answer where it is ambiguous. Any other fails.
    """
    upload = Upload.objects.filter(id=upload_id).select_related("study").first()
    if not upload or upload.question:
        return
    if not upload.finished:
        try:
            with on_disk(upload.files) as path:
                work(upload, path, _reporter(upload))
        except InputError as error:
            if isinstance(error, Ambiguous) and upload.options.get("ask"):
                upload_questions.ask(upload, error)
                return
            finish(upload, str(error))
        except MemoryError:
            # Trying again would only fail again, and hold up everyone else's work.
            finish(upload, TOO_LARGE)
    for stored in upload.files.values():
        default_storage.delete(stored)


def finish(upload: Upload, error: str = "") -> None:
    """The first outcome stands. A second, from a worker that was thought dead, is rolled back."""
    if not Upload.objects.filter(id=upload.id, finished=False).update(finished=True, error=error):
        raise LeaseLost


def given_up(upload: Upload) -> str:
    """Why the worker has stopped trying to read the upload, or "" if it has not."""
    job = None if upload.finished else jobs_for(upload.kind, upload.id).filter(failed=True).first()
    return f"The files could not be read: {job.error}" if job else ""


def _reporter(upload: Upload) -> Progress:
    last = 0.0

    def report(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > 0.5:
            last = time.monotonic()
            Upload.objects.filter(id=upload.id).update(done=done, total=total)

    return report
