"""A spoilt backup is restored or refused with an InputError."""

import json
import shutil

import pytest
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.migrations.loader import MigrationLoader
from hypothesis import strategies as st

from scoring.errors import InputError
from survey.backups import layout, restoring
from survey.studies.models import Stimulus
from tests.limits.bombs import unzipped, zipped
from tests.limits.fuzzing import spoilt_bytes, spoilt_json


@pytest.fixture
def restore(db, tmp_path, settings, monkeypatch):
    """Into the test's own tables: making them afresh takes seconds."""
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    apps = MigrationLoader(None).project_state().apps
    monkeypatch.setattr(restoring.schema, "empty_tables_as_of", lambda migrations: apps)
    monkeypatch.setattr(restoring, "call_command", lambda *_, **__: None)
    ContentType.objects.all().delete()

    def restore(content):
        (tmp_path / "given.zip").write_bytes(content)
        with transaction.atomic():
            restoring.restore(tmp_path / "given.zip", lambda *_: None)
            frames = Stimulus.objects.count()
            transaction.set_rollback(True)
        return frames

    return restore


def test_backups(site, restore, crashes, tmp_path):
    assert site.capped("backup", tmp_path / "valid.zip").code == 0
    valid = (tmp_path / "valid.zip").read_bytes()
    parts, rows = unzipped(valid), layout.rows_entry("studies.study")
    assert restore(valid) >= 4

    def edited(name, text):
        return spoilt_json(json.loads(text)).map(lambda new: zipped(parts | {name: json.dumps(new)}))

    spoilt = st.one_of(
        spoilt_bytes(valid),
        edited(layout.MANIFEST, parts[layout.MANIFEST]),
        edited(rows, parts[rows].splitlines()[0]),
        spoilt_bytes(parts[layout.SECRET]).map(lambda secret: zipped(parts | {layout.SECRET: secret})),
    )
    crashes.fuzz(8, spoilt, restore)
    manifest = parts[layout.MANIFEST].replace(b'"slug"', b'"other"')
    for edit in ({layout.MANIFEST: manifest}, {layout.SECRET: b"\xff"}):
        with pytest.raises(InputError, match="Nothing was changed"):
            restore(zipped(parts | edit))
    shutil.rmtree(tmp_path / "files")
    # A row of the wrong shape, and frames without their study.
    for studies in (b"[1]", b""):
        with pytest.raises(InputError, match="Nothing was restored"):
            restore(zipped(parts | {rows: studies, layout.SECRET: b"another"}))
    assert not (tmp_path / "files").exists()
    assert (tmp_path / "secret").read_text() != "another"
