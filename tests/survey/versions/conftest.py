import pytest

from survey.studies import corrections
from survey.studies.wording import phrases


@pytest.fixture
def correct():
    """Replaces some words of the phrase with this key."""

    def make(study, key, old, new, language="en"):
        (phrase,) = (one for one in phrases(study.lock()) if one.place == (key, language))
        assert old in phrase.text
        corrections.correct(
            study, [corrections.change_of(phrase, phrase.text.replace(old, new))], "A typo", "test"
        )
        study.refresh_from_db()

    return make
