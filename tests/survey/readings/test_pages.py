"""What the reader's pages say, and in which language."""

import pytest

from tests.support.protocol import ApiReader


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("ca,es;q=0.8", "es"),
        ("eu-ES,en;q=0.5,ES-es;q=0.9", "es"),
        ("fr,en;q=0.9,es;q=0.8", "en"),
        ("ca,es;q=0", "en"),
        ("est", "en"),
        (";;q=,", "en"),
    ],
)
def test_the_page_is_in_the_best_language_that_the_study_has(study, client, accepted, language):
    for link in (ApiReader(study).link, "/r/unknown/"):
        assert f'<html lang="{language}">' in client.get(link, headers={"Accept-Language": accepted}).text


def test_only_samsungs_browser_is_asked_to_turn_its_dark_mode_off(study, client):
    link = ApiReader(study).link
    assert "turn it off" in client.get(link, headers={"User-Agent": "Mozilla/5.0 SamsungBrowser/27.0"}).text
    assert "turn it off" not in client.get(link).text
