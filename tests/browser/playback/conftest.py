from functools import cache

import pytest

from tests.support.browsers import DESKTOP, Person
from tests.support.numbered_clips import LOG_SHOWN, make_numbered_study, numbered_clip
from tests.support.protocol import ApiReader


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Makes a numbered clip of so many seconds, at 25 video frames a second."""
    folder = tmp_path_factory.mktemp("numbered")
    return cache(lambda seconds: numbered_clip(folder, 25, seconds))


@pytest.fixture
def viewer(transactional_db, site, new_page):
    """Makes a person with the link of a reader who is past calibration. Their page notes what it shows."""

    def make(clips=None, device=DESKTOP, invitation=None, page=None):
        invitation = invitation or ApiReader(make_numbered_study(clips)).begin().invitation
        person = Person(
            page or new_page(device), site + invitation.get_absolute_url(), device.get("has_touch")
        )
        person.invitation = invitation
        person.page.add_init_script(LOG_SHOWN)
        return person

    return make
