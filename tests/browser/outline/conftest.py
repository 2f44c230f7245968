import pytest

from survey.experts.links import add_expert
from survey.studies.outlines import current_outlines
from tests.support.agreeing import make_bare_study
from tests.support.browsers import DESKTOP, PLAIN_HOST
from tests.support.outlining import Outliner


@pytest.fixture
def study(transactional_db, tmp_path):
    return make_bare_study(tmp_path, ["secret-a", "secret-b", "secret-c"], (640, 360))


@pytest.fixture
def expert(site, study, new_page):
    """Makes a person with an expert's link, which is not a secure context."""

    def make(device=DESKTOP, pointer=None, name="Expert A", page=None, hurried=True):
        found = study.experts.filter(name=name).first() or add_expert(study, name, "test")
        link = site.replace("127.0.0.1", PLAIN_HOST) + found.get_absolute_url()
        pointer = pointer or ("touch" if device.get("has_touch") else "mouse")
        return Outliner(page or new_page(device), link, pointer, hurried)

    return make


@pytest.fixture
def answers(study):
    """Gives the areas of the lesions in each outline that counts."""

    def areas():
        outlines = [one for own in current_outlines(study).values() for one in own]
        return sorted(sorted(lesion["area"] for lesion in one.lesions) for one in outlines)

    return areas
