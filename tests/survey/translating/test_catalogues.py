"""The shipped catalogues are complete and current. If not, run `make texts`, translate, and run it again."""

import ast
import gettext
import shutil
import subprocess
from io import BytesIO

import pytest
from django.conf import settings
from django.utils.translation import get_language

from survey.studies.catalogues import Counts, catalogue
from survey.studies.models import LANGUAGES
from survey.studies.placeholders import translation_fault

pytestmark = pytest.mark.sqlite
SHIPPED = sorted(LANGUAGES.keys() - {"en"})


def marked():
    """Each English text, by its key in a compiled catalogue."""
    found = {}
    for module in (settings.FRONTEND / "texts").glob("*.py"):
        for call in ast.walk(ast.parse(module.read_text("utf-8"))):
            if isinstance(call, ast.Call):
                texts = [one.value for one in call.args if isinstance(one, ast.Constant)]
                if call.func.id == "ngettext":
                    found |= {(texts[0], form): text for form, text in enumerate(texts)}
                else:
                    found["\x04".join(texts)] = texts[-1]
    return found


def file_of(language, suffix):
    return settings.FRONTEND / "locale" / language / "LC_MESSAGES" / f"django.{suffix}"


def entries(compiled):
    return gettext.GNUTranslations(BytesIO(compiled))._catalog


@pytest.mark.parametrize("language", SHIPPED)
def test_a_catalogue_has_every_text_with_its_placeholders(language):
    english, words = marked(), entries(file_of(language, "mo").read_bytes())
    assert "Last-Translator: A language model" in words.pop("")
    assert words.keys() == english.keys()
    for key, source in english.items():
        text = words[key]
        assert not translation_fault(source, text), source
        shapes = [(one.count("**"), one.count("\n"), one.startswith(" ")) for one in (source, text)]
        assert shapes[0] == shapes[1], source


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_each_catalogue_is_compiled_from_its_source():
    for language in SHIPPED:
        fresh = subprocess.check_output(["msgfmt", "-o", "-", file_of(language, "po")])
        assert entries(fresh) == entries(file_of(language, "mo").read_bytes())


def test_plurals_follow_the_study_and_no_language_stays_active():
    later = [catalogue("designs", "de", Counts(days=days))["parts"]["later"]["days"] for days in (1, 7)]
    assert later == ["einen Tag später", "{days} Tage später"]
    assert "**one mark**" in catalogue("reader", "en", Counts(points=1))["study"]["instructions"]
    assert get_language() == "en"
