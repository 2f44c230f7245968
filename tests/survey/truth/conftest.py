import pytest

from tests.support.agreeing import make_bare_study


@pytest.fixture
def study(db, tmp_path):
    return make_bare_study(tmp_path)
