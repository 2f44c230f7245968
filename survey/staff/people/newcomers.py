"""New accounts, and the one-time links with which they get a password."""

from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.auth.views import PasswordResetConfirmView
from django.urls import reverse, reverse_lazy
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode


def is_unused(user: User) -> bool:
    return not (user.last_login or user.has_usable_password())


def is_newcomer(user: User) -> bool:
    """Whoever holds a link can become the account, so the account must be worth no more than its one team."""
    return (
        is_unused(user)
        and user.is_active
        and not user.is_superuser
        and user.memberships.count() == 1
        and not user.api_tokens.exists()
        and not user.get_all_permissions()
    )


class NewcomerTokens(PasswordResetTokenGenerator):
    key_salt = "polypspot.newcomer"

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}{user.date_joined.timestamp()}"

    def check_token(self, user: Any, token: str | None) -> bool:
        # Asked again on use, since the account may have gained rights after the link was made.
        return super().check_token(user, token) and is_newcomer(user)


def cancel_links(user: User) -> None:
    user.date_joined = timezone.now()
    user.save(update_fields=["date_joined"])


def welcome_path(user: User) -> str:
    who = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("staff:welcome", args=[who, NewcomerTokens().make_token(user)])


class Welcome(PasswordResetConfirmView):
    template_name = "staff/people/welcome.html"
    token_generator = NewcomerTokens()
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("staff:studies")

    def get_form(self, form_class: Any = None) -> Any:
        return plain_password_form(super().get_form(form_class))


def plain_password_form(form: Any) -> Any:
    """Django's password form, with one line of advice in place of its list of rules."""
    form.label_suffix = ""
    form.fields["new_password1"].help_text = "At least 8 characters, and hard to guess."
    form.fields["new_password2"].label = "New password again"
    form.fields["new_password2"].help_text = ""
    return form
