"""The backup file: a zip of a manifest, one file of JSON rows per table, the stored files and the secret.

The manifest names the migrations that the rows fit, so any later version can rebuild those tables,
fill them and migrate.
"""

from collections.abc import Iterator

from django.apps.registry import Apps
from django.db.models import Model

FORMAT = 1
MANIFEST, SECRET = "manifest.json", "secret"
# Computed again after a restore, meaningless on another machine, or an original video that must stay erasable.
LEFT_OUT = {
    "cutting.cut",
    "cutting.procedure",
    "results.result",
    "results.score",
    "feedback.feedback",
    "jobs.heartbeat",
    "sessions.session",
    "staff.sentform",
    "studies.pendingscrub",
    "studies.storageid",
}


def tables(apps: Apps) -> Iterator[type[Model]]:
    return (
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.label_lower not in LEFT_OUT
    )


def rows_entry(label: str) -> str:
    return f"tables/{label}.jsonl"


def file_entry(name: str) -> str:
    return f"files/{name}"
