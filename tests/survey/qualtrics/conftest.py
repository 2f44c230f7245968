import io

import pytest
from django.core.management import call_command

from tests.survey.qualtrics.surveys import write, write_map


@pytest.fixture
def run(study, tmp_path):
    """Imports rows or a file with the command, and returns all that it printed."""

    def run(export, *options, slug="small", map=True):
        file = write(tmp_path / "export.csv", export) if isinstance(export, list) else export
        mapping = ["--map", write_map(tmp_path / "map.csv") if map is True else map] if map else []
        arguments = [slug, file, *mapping, "--experience", "Q1", "--device", "Q2", *options]
        printed = io.StringIO()
        call_command("import_qualtrics", *[str(one) for one in arguments], stdout=printed, stderr=printed)
        return printed.getvalue()

    return run
