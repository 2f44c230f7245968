"""The commands, run as users run them."""

import json
import re
import socket
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from tests.support.bodies import calibration_body, start_body, trial_body
from tests.support.services import wait_until
from tests.support.studies import LEFT, RIGHT, write_source


def post(url, body):
    with urlopen(Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})) as response:
        return json.load(response)


def test_a_served_reading_is_scored_by_a_real_worker(installation, tmp_path):
    installation.run("import_study", write_source(tmp_path / "frames"), "--slug", "s")
    installation.run("open_study", "s")
    with installation.serving() as printed:
        assert (printed["Username"], len(printed["Password"])) == ("admin", 16)
        link, other = installation.run("invite", "s", "--count", 2).splitlines()
        assert link != other
        assert link.startswith(f"http://127.0.0.1:{installation.port}/r/")
        post(link + "start", start_body())
        post(link + "calibration", calibration_body())
        for position in range(1, 5):
            post(link + "trial", trial_body(position, [(160, 180)]))
        scored = "[(s.status, s.metrics['tp'], s.metrics['fp']) for s in Score.objects.all()]"
        wait_until(lambda: installation.ask(scored) == "[('included', 2, 2)]", "the worker")
        with pytest.raises(HTTPError) as missing:
            urlopen(link + "nothing")
        with missing.value as page:
            assert b"DEBUG" not in page.read()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", installation.port))
    assert not re.search("WARNING|ERROR|Traceback", installation.log.read_text())


def test_failures_name_the_cause_and_store_nothing(installation, tmp_path):
    source = write_source(tmp_path / "frames")
    (source / "masks" / "polyp-two.png").unlink()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, message in [
            (("import_study", source, "--slug", "s"), "polyp-two"),
            (("import_study", tmp_path / "absent", "--slug", "s"), "absent"),
            (("import_study", source, "--slug", "my study"), "cannot be a slug"),
            (("export", "s", tmp_path), 'no study "s"'),
            (("serve", "--port", taken.getsockname()[1]), "another --host or --port"),
        ]:
            done = installation.attempt(*arguments)
            assert done.returncode == 1
            assert message in done.stderr
            assert "Traceback" not in done.stderr
    assert not list((tmp_path / "data").rglob("*.jpg"))


def test_more_lesions_than_points_is_said_before_the_study_opens(installation, tmp_path):
    crowded = {"crowded": [LEFT, RIGHT, (0, 0, 0.1, 0.1), (0.9, 0.9, 1, 1)]}
    done = installation.attempt("import_study", write_source(tmp_path / "frames", crowded), "--slug", "s")
    assert "crowded has 4 lesions, but readers have 3 points" in done.stderr


def test_help_describes_the_products_own_commands(installation):
    printed = installation.run("--help")
    assert "  evaluate          Score a model's predictions" in printed
    assert "startproject" not in printed
