"""A real server and worker, under the cap on memory."""

import http.client
import json
import os
import subprocess
import sys
from contextlib import closing

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.limits.bombs import workbook
from tests.limits.fuzzing import EFFORT
from tests.support.services import wait_until

MODELS, NEW_STUDY = "/api/v1/studies/small/models/", "/admin/new/"
CSRF = "c" * 32
SIGN_IN = """
from django.test import Client
from survey.api.models import issue_token
user, client = User.objects.create_superuser("root"), Client()
client.force_login(user)
print(issue_token(user, "test"), client.cookies["sessionid"].value)
"""


class Server:
    def __init__(self, port, token, session):
        self.port, self.token = port, token
        self.staff = {
            "Authorization": f"Token {token}",
            "Cookie": f"sessionid={session}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
        }

    def ask(self, path, body=None, headers=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=90)) as link:
            link.request("GET" if body is None else "POST", path, body, self.staff | (headers or {}))
            reply = link.getresponse()
            return reply.status, reply.read().decode()

    def upload(self, path, files, **fields):
        form = {"name": "net", "title": "New", **fields}
        form["files"] = [SimpleUploadedFile(name, content) for name, content in files.items()]
        return self.ask(path, encode_multipart(BOUNDARY, form), {"Content-Type": MULTIPART_CONTENT})


@pytest.fixture(scope="module")
def running(site):
    token, session = site.capped("shell", "-v", "0", "-c", SIGN_IN).output.split()
    with site.serving():
        yield Server(site.port, token, session)


@pytest.fixture
def server(site, running):
    before = len(site.log.read_text())
    yield running
    logged = site.log.read_text()[before:]
    assert "Traceback" not in logged, logged
    assert "started again" not in logged


@pytest.mark.parametrize(
    ("path", "length", "headers", "limit"),
    [
        (MODELS, 51 * 10**9, {}, "50,000.0 MB"),
        (NEW_STUDY, 51 * 10**9, {}, "50,000.0 MB"),
        (NEW_STUDY, 3 * 10**6, {"Cookie": ""}, "2.6 MB"),
        ("/r/link/trial", 3 * 10**6, {"Content-Type": "application/json"}, "2.6 MB"),
        ("/r/link/trial", 2**62, {}, "2.6 MB"),
    ],
)
def test_a_large_request_is_refused_before_its_body_is_sent(server, path, length, headers, limit):
    stated = {"Content-Type": MULTIPART_CONTENT, "Content-Length": str(length), **headers}
    status, text = server.ask(path, b"", stated)
    assert (status, f"the limit is {limit}" in text) == (413, True)


@pytest.mark.parametrize("path", [MODELS, NEW_STUDY])
def test_too_many_files(server, path):
    status, text = server.upload(path, {f"{n}.png": b"x" for n in range(801)})
    assert (status, "more than 800 files" in text) == (400, True), text


@pytest.mark.parametrize(
    "named", ["charset=utf-7", "CHARSET = hex", "charset=idna", "charset=undefined", "c*=nonsense''%ff"]
)
def test_any_codec_that_a_request_names_is_passed_over(server, named):
    # In UTF-7, this name is a lone surrogate.
    form = {"Content-Type": f"application/x-www-form-urlencoded; {named}"}
    assert server.ask("/admin/account/?a=%ff", b"name=%2B2AA-", form)[0] < 400
    assert "+2AA-" in server.ask("/admin/account/")[1]


def test_too_many_fields(server):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    # Checking a Qualtrics export sends two fields for each frame.
    assert server.ask(NEW_STUDY, b"&".join([b"a=1"] * 10_100), form)[0] == 200
    status, text = server.ask(NEW_STUDY, b"&".join([b"a=1"] * 20_001), form)
    assert (status, "more than 20,000 fields" in text) == (400, True), text


@pytest.mark.parametrize(
    ("way", "cause"),
    [
        ("../../../../../../../..{}/escaped", "cannot be the name of a file"),
        ("{}/escaped", "cannot be the name of a file"),
        ("a/" * 1500 + "escaped", "more than 32 folders deep"),
    ],
    ids=["up", "absolute", "deep"],
)
def test_an_uploaded_path_cannot_leave_its_folder(server, tmp_path, way, cause):
    studies = server.ask("/api/v1/studies/")
    assert cause in server.upload(NEW_STUDY, {"a.png": b"x"}, paths=way.format(tmp_path))[1]
    assert server.ask("/api/v1/studies/") == studies


def test_the_worker_outlives_a_bomb_and_names_it(server):
    status, text = server.upload(MODELS, {"net.xlsx": workbook([["frame"]], ("XFD", 5000))})
    assert status == 202
    address = json.loads(text)["url"].partition(str(server.port))[2]
    error = wait_until(lambda: json.loads(server.ask(address)[1])["error"], "the worker", 300)
    assert "net.xlsx spans more than 20,000,000 cells" in error


def test_schemathesis_finds_no_fault_in_the_api(server, tmp_path):
    wait_until(lambda: server.ask("/api/v1/studies/small/results/")[0] == 200, "the results", 300)
    # Left to guess, it would get no further than 404.
    (tmp_path / "schemathesis.toml").write_text(
        '[parameters]\n"path.slug" = "small"\n"path.name" = "groups.csv"\n'
    )
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    done = subprocess.run(
        [
            *(
                sys.executable,
                "-m",
                "schemathesis.cli",
                "run",
                f"http://127.0.0.1:{server.port}/api/v1/schema/",
            ),
            *("--header", f"Authorization: Token {server.token}", "--checks", checks, "--seed", "1"),
            *("--max-examples", str(3 * EFFORT), "--suppress-health-check", "all", "--request-timeout", "90"),
            *("--phases", "fuzzing" if EFFORT == 1 else "coverage,fuzzing"),
        ],
        cwd=tmp_path,
        env=os.environ | {"no_proxy": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    assert "Tested: 8" in done.stdout
