"""Knowing a caller by their token."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from survey.api.models import ApiToken, digest_of

# So that a script which polls does not queue for the write lock each time.
LAST_USED_TO_WITHIN = timedelta(minutes=1)


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, ApiToken]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("token", "bearer"):
            raise AuthenticationFailed(
                "Send the header 'Authorization: Token ...', with a token from your Account page."
            )
        live = ApiToken.objects.filter(user__is_active=True, user__is_staff=True).select_related("user")
        token = live.filter(digest=digest_of(secret.strip())).first() if secret.isascii() else None
        if not token:
            raise AuthenticationFailed("This token does not work. Make a new one on your Account page.")
        now = timezone.now()
        if not token.last_used_at or now - token.last_used_at > LAST_USED_TO_WITHIN:
            ApiToken.objects.filter(id=token.id).update(last_used_at=now)
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Token"


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A token from the Account page."}
