import pytest

from tests.support.questions import ask_everything
from tests.support.studies import make_study, open_as_made


@pytest.fixture
def draft(db, tmp_path):
    return ask_everything(make_study(tmp_path, opened=False))


@pytest.fixture
def study(draft):
    return open_as_made(draft)
