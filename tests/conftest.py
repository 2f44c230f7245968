import gc
import os
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.conf import settings as django_settings
from hypothesis import settings

from tests.support.figures import unrendered

# With Python's 700, an eighth of the server's tests' time goes to looking for cycles.
gc.set_threshold(50_000)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """A long test that began last would run alone, with a core idle."""
    first = {item.path for item in items if item.get_closest_marker("long")}
    items.sort(key=lambda item: item.path not in first)


def pytest_make_parametrize_id(val, argname):
    """A file's bytes may hold the time, and every worker must collect the same names."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def real_data():
    """The folder of public datasets with known answers, which is not part of the project."""
    folder = Path(os.environ.get("POLYPSPOT_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public datasets are absent: set POLYPSPOT_TEST_DATA to their folder")
    return folder


@pytest.fixture
def study(db, tmp_path):
    from tests.support.studies import make_study

    return make_study(tmp_path)


@pytest.fixture
def installation(tmp_path):
    from tests.support.installation import Installation

    return Installation(tmp_path)


@pytest.fixture
def people(study, django_user_model):
    """A signed-in client for each role in the study's team, and for the owner of another team."""
    from django.test import Client

    from survey.teams.models import Role, Team

    study.team = Team.objects.create(name="Ours")
    study.save()
    clients = {}
    for name in ("owner", "editor", "analyst", "outsider"):
        user = django_user_model.objects.create_user(name, password="password", is_staff=True)
        team = Team.objects.create(name="Theirs") if name == "outsider" else study.team
        team.memberships.create(user=user, role=Role.OWNER if name == "outsider" else Role[name.upper()])
        clients[name] = Client()
        clients[name].force_login(user)
    return SimpleNamespace(**clients)


@pytest.fixture(autouse=True)
def unrendered_figures(request, monkeypatch):
    """Tests of results lay the figures out, and those marked `figures` render them."""
    uses_database = {"db", "transactional_db"} & set(request.fixturenames)
    lay_out = "results" in request.path.parts and not os.environ.get("DATABASE_URL")
    skips = uses_database and not request.node.get_closest_marker("figures")
    with unrendered(lay_out=lay_out) if skips else nullcontext():
        yield
        # A test that patched over the stand-in would otherwise put it back for all that follow.
        monkeypatch.undo()


@pytest.fixture(autouse=True)
def every_layer(request, monkeypatch):
    """`drain` makes every layer of the results, unless a test marked `layers` is about when each is made."""
    if {"db", "transactional_db"} & set(request.fixturenames) and not request.node.get_closest_marker(
        "layers"
    ):
        monkeypatch.setitem(django_settings.JOBS, "analyse", django_settings.JOBS["report"])
