"""Which language a browser's tag or a contact list's cell means."""

import pytest

from survey.recruiting.addresses import language_code
from survey.studies.languages import choose_language
from survey.studies.texts import translated

pytestmark = pytest.mark.sqlite
OFFERED = {"en": "English", "pt": "Português", "pt-BR": "Português Brasileiro", "ar": "العربية"}
OFFERED |= {"zh-Hans": "简体中文", "zh-Hant": "繁體中文", "so": "Soomaali"}


def test_a_browser_gets_the_nearest_language(rf):
    wanted = {
        "pt-br": "pt-BR",
        "pt-PT": "pt",
        "ar-EG,en;q=0.5": "ar",
        "zh-TW": "zh-Hant",
        "zh-Hant-HK": "zh-Hant",
    }
    wanted |= {
        "zh-CN": "zh-Hans",
        "zh": "zh-Hans",
        "fr,so;q=0.1": "so",
        "ar;q=0": "en",
        "*": "en",
        "arn": "en",
    }
    requests = {tag: rf.get("/", headers={"Accept-Language": tag}) for tag in wanted}
    assert {tag: choose_language(request, list(OFFERED)) for tag, request in requests.items()} == wanted


def test_a_contact_list_names_a_language_in_any_usual_way():
    wanted = {"PT_br": "pt-BR", "Portuguese": "pt", "Brazilian Portuguese": "pt-BR", "Arabic (Egypt)": "ar"}
    wanted |= {"العربية": "ar", "soomaali": "so", "zh-TW": "zh-Hant", "French": "", "-": ""}
    assert {cell: language_code(cell, OFFERED) for cell in wanted} == wanted


def test_a_missing_label_falls_back_whatever_order_the_database_gives():
    assert translated({"ar": "نعم", "de": "Ja", "en": "Yes"}, "es") == "Yes"
