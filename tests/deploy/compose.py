"""Reading the deployment's files as Docker would."""

import json
import shlex
from tempfile import TemporaryDirectory

from tests.deploy.programs import ROOT, attempt, bare_environment, program, succeeded


def resolve(env_file="/dev/null", **settings):
    """The services, validated and filled in by Compose. A developer's own .env is not read."""
    with TemporaryDirectory() as home:
        done = attempt(
            [program("docker-compose"), "--env-file", env_file, "config", "--format", "json"],
            cwd=ROOT,
            env=bare_environment(home) | settings,
        )
    assert done.stderr == ""
    return json.loads(succeeded(done))["services"]


def instructions(service, keyword):
    """The arguments of each such line in the service's Dockerfile."""
    text = (ROOT / service["build"]["dockerfile"]).read_text() if "build" in service else ""
    return [shlex.split(line)[1:] for line in text.splitlines() if line.startswith(f"{keyword} ")]


def environment(service):
    of_image = dict(pair.split("=", 1) for pairs in instructions(service, "ENV") for pair in pairs)
    return of_image | service.get("environment", {})


def copied(service):
    return [source for *sources, _ in instructions(service, "COPY") for source in sources]
