"""Skipping the report's figures, which take most of a refresh's time."""

from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def unrendered(text="<svg/>", lay_out=False):
    """Each figure's files hold `text`, and so does the Word file, which would embed them."""

    def save(draw, stem, *_, **__):
        if lay_out:
            draw()
        for suffix in (".svg", ".png"):
            stem.with_suffix(suffix).write_text(text)

    def write_manuscript(study, numbering, folder):
        (folder / "report.docx").write_text(text)

    with (
        patch("survey.results.report.style.save", save),
        patch("survey.results.report.assembly.write_manuscript", write_manuscript),
    ):
        yield
