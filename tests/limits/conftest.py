import pytest

from tests.limits import capped
from tests.limits.fuzzing import Crashes
from tests.support.installation import Installation
from tests.support.studies import write_source


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """An installation that holds the study "small". Its `capped` runs a command."""
    folder = tmp_path_factory.mktemp("limits")
    site = Installation(folder, POLYPSPOT_WEB_WORKERS="1", **capped.for_a_server(folder))
    site.source = write_source(folder / "source")
    with capped.commands(site.env) as site.capped:
        done = site.capped("import_study", site.source, "--slug", "small", seconds=60)
        assert done.code == 0, done.output
        yield site


@pytest.fixture
def crashes():
    return Crashes()
