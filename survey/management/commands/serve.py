import secrets
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from survey import links, serving
from survey.management.base import PlainCommand


class Command(PlainCommand):
    help = "Run the web server and a Celery worker together."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, **options: Any) -> None:
        serving.claim_address(options["host"], options["port"])
        self.prepare(options)
        serving.serve(options["host"], options["port"], self.announce)

    def prepare(self, options: dict[str, Any]) -> None:
        """Work to do before serving."""

    def announce(self) -> None:
        self.stdout.write(f"Admin:       {links.absolute('/admin/')}")
        if username := self.account_to_set_up():
            password = secrets.token_urlsafe(12)
            user, _ = User.objects.get_or_create(
                username=username, defaults={"is_staff": True, "is_superuser": True}
            )
            user.set_password(password)
            user.save()
            self.stdout.write(f"Username:    {username}\nPassword:    {password}")
        self.stdout.write("Press Ctrl+C to stop.")
        self.stdout.flush()

    def account_to_set_up(self) -> str | None:
        return None if User.objects.exists() else "admin"
