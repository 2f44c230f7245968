from types import SimpleNamespace

import pytest
from django.test import Client

from survey.api.models import issue_token


@pytest.fixture
def api(people, django_user_model):
    """A client with a token, and no session, for each of the people."""
    tokens = {user.username: issue_token(user, "script") for user in django_user_model.objects.all()}
    return SimpleNamespace(
        **{
            name: Client(enforce_csrf_checks=True, headers={"Authorization": f"Token {token}"})
            for name, token in tokens.items()
        }
    )
