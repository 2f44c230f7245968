"""The default texts are true for each design and task."""

import re

import pytest

from survey.studies.catalogues import catalogue
from survey.studies.placeholders import names_in
from survey.studies.texts import own_texts, page_texts
from tests.support.protocol import ApiReader
from tests.support.tasks import DIAGNOSIS, make_design

pytestmark = pytest.mark.django_db


def test_the_papers_study_keeps_its_texts_and_its_script(study, client):
    assert own_texts(study, "en") == catalogue("reader", "en")["study"]
    assert re.findall(r"(\w+\.(?:js|css))\"", client.get(ApiReader(study).link).text) == [
        "reader.css",
        "main.js",
    ]


@pytest.mark.parametrize(
    ("arguments", "said", "unsaid"),
    [
        (
            {"design": "crossover", "wait_days": 21, "rating": "frame"},
            [
                "two rounds",
                "opens 21 days later",
                "today, and 4 min 21 days later",
                "green boxes",
                "how likely",
            ],
            ["in all, roughly", "diagnosis within", "Teaching"],
        ),
        (
            {"design": "second-look", "heat_map": True, "rating": "point"},
            ["each seen twice", "green and yellow overlay", "of each mark", "in all, roughly"],
            ["green boxes", "two rounds"],
        ),
        (
            {"design": "training", "takes_points": False, "diagnosis_seconds": 15, **DIAGNOSIS},
            ["<b>5</b> images in 3 parts", "diagnose polyps", "straight afterwards", "<strong>15 seconds"],
            ["You will not be told", "localisation", "Click or tap", "white cross", "intelligence"],
        ),
    ],
)
def test_a_page_says_what_its_readers_will_meet(tmp_path, client, arguments, said, unsaid):
    study = make_design(tmp_path, **arguments)
    english, spanish = (
        re.sub(r"<script.*?</script>", "", client.get(ApiReader(study).link, {"lang": code}).text)
        for code in ("en", "es")
    )
    assert [words for words in said if words not in english] == []
    assert [words for words in unsaid if words in english] == []
    assert names_in(english + spanish) == []
    study.texts = {"en": {"instructions": "Take {seconds} s."}}
    assert page_texts(study, "en")["study"]["instructions"] == "Take 60 s."


def test_only_the_open_link_gets_the_cookie_that_leads_back(study):
    channel = study.channels.create(name="Congress")
    scanned, invited = ApiReader(study, study.invitations.create(channel=channel)), ApiReader(study)
    (cookie,) = scanned.post("remember", {}).cookies.values()
    assert (cookie.value, cookie["path"]) == (scanned.invitation.token, channel.get_absolute_url())
    assert not invited.post("remember", {}).cookies
    assert not scanned.client.post(scanned.link + "remember").cookies
