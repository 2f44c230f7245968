"""Who gets into the API, and what it says about itself."""

import pytest
from django.contrib.auth.models import User
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from survey.api.models import ApiToken, issue_token
from tests.support.protocol import ApiReader

STUDIES = "/api/v1/studies/"


@pytest.mark.parametrize("scheme", ["Token", "Bearer", "bearer"])
def test_a_token_gets_in_and_its_use_is_noted(people, client, scheme):
    secret = issue_token(User.objects.get(username="analyst"), "script")
    assert client.get(STUDIES, headers={"Authorization": f"{scheme} {secret}"}).json()["count"] == 1
    assert ApiToken.objects.get().last_used_at


def test_a_session_or_a_wrong_token_does_not(api, people):
    digest = ApiToken.objects.first().digest
    for header in ("", "Token", "Token a b", "Token \0", "Token é\udcff", "Basic YTpi", f"Token {digest}"):
        reply = people.owner.get(STUDIES, headers={"Authorization": header})
        assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Token")
        assert "Account page" in reply.json()["detail"]


@pytest.mark.parametrize("flag", ["is_active", "is_staff"])
def test_a_token_dies_with_its_account(api, flag):
    User.objects.filter(username="owner").update(**{flag: False})
    assert api.owner.get(STUDIES).status_code == 401


def test_a_study_is_described_to_its_team_only(api, study):
    ApiReader(study).begin()
    ApiReader(study, study.invitations.create(pilot=True)).begin()
    found = api.analyst.get(f"{STUDIES}small/").json()
    expected = {
        "slug": "small",
        "state": "open",
        "team": "Ours",
        "role": "analyst",
        "frames": 4,
        "readings": 1,
    }
    assert {name: found[name] for name in expected} == expected
    assert api.analyst.get(STUDIES).json()["results"] == [found]
    assert api.outsider.get(STUDIES).json()["results"] == []
    assert api.outsider.get(f"{STUDIES}small/").json() == api.outsider.get(f"{STUDIES}absent/").json()


def test_a_superuser_reads_a_study_without_a_team(study, admin_user, client):
    headers = {"Authorization": f"Token {issue_token(admin_user, 'script')}"}
    found = client.get(f"{STUDIES}small/", headers=headers).json()
    assert (found["team"], found["role"]) == (None, "owner")


def test_bad_addresses_are_refused_in_json(api):
    paths = [
        *("?page=0", "?page=%00", f"?page={'9' * 5000}", "small", "sm%00all/", "small/%0A", "%ff/"),
        *(f"small/uploads/{'9' * 30}/", f"small/uploads/{'9' * 5000}/", "small/results/contacts/"),
    ]
    for path in paths:
        reply = api.owner.get(STUDIES + path, headers={"Accept": "text/html"})
        assert (reply.status_code in (400, 404), "detail" in reply.json()) == (True, True), path
    assert api.owner.delete(f"{STUDIES}small/").status_code == 405


def test_the_schema_is_valid_and_made_without_warnings(client, capsys):
    GENERATOR_STATS.reset()
    schema = client.get("/api/v1/schema/").json()
    validate_schema(schema)
    assert not GENERATOR_STATS, capsys.readouterr().err
    operations = [operation for path in schema["paths"].values() for operation in path.values()]
    assert {operation["operationId"] for operation in operations} == {
        *("list_studies", "read_study", "read_results", "read_table", "download_file"),
        *("list_models", "upload_model", "read_upload"),
    }
    assert all(operation["security"] == [{"token": []}] for operation in operations)
    upload = schema["components"]["schemas"]["NewModelRequest"]["properties"]
    assert upload["files"]["items"]["format"] == "binary"
