from argparse import ArgumentParser
from typing import Any

from scoring.errors import InputError
from survey.jobs.health import Health
from survey.management.base import PlainCommand


class Command(PlainCommand):
    help = "Fail if the worker is dead, work is overdue, or a job has failed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--worker", action="store_true", help="ask only whether a worker is alive")

    def handle(self, *args: Any, **options: Any) -> None:
        health = Health.now()
        if not health.worker_alive or (health.problems and not options["worker"]):
            raise InputError(f"Not healthy: {', '.join(health.problems)}. See the System page in the admin.")
        self.stdout.write("Healthy.")
