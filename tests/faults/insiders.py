"""What runs inside an installation's own environment. The product has no switch for any of it."""

import json
import logging
import sys
import threading
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application

from survey.backups import layout
from survey.readings import trials
from survey.readings.inviting import invite
from survey.readings.models import Trial
from survey.site.celery import SWEEP, app
from survey.site.endpoints import Refused
from survey.studies.models import new_token
from tests.faults.readers import SIZE
from tests.support.prompts import add_prompts
from tests.support.studies import LEFT, RIGHT, make_study


def add_studies(count, readers, frames, design):
    plan = {f"frame-{index}": [[LEFT], [], [LEFT, RIGHT], []][index % 4] for index in range(frames)}
    with TemporaryDirectory() as folder:
        studies = [
            make_study(Path(folder), plan, SIZE, f"s{new_token()[:12]}", design=design) for _ in range(count)
        ]
    for study in studies if design != "single" else []:
        add_prompts(study, {"frame-0": [(64, 72, 32, 36)]})
    print(json.dumps([(study.id, [own.token for own in invite(study, readers)]) for study in studies]))


def back_up_with_a_pause(file):
    """The real command, made to wait between the readings and their trials: where a tear would show."""
    tables = layout.tables

    def pausing(apps):
        for model in tables(apps):
            if model is Trial:
                print("paused", flush=True)
                sys.stdin.readline()
            yield model

    with patch.object(layout, "tables", pausing):
        call_command("backup", file)


def _thanking_rivals(record_trial, plan, data, version):
    try:
        return record_trial(plan, data, version)
    except Refused:
        return data["position"]


def serve_unguarded():
    """A second web server, which prints its port. Each line of input names the one guard that it lacks."""
    removals = {
        "comparison": patch.object(trials, "record_trial", partial(_thanking_rivals, trials.record_trial)),
        "turn": patch.object(trials, "TAKE_TURN", trials.TAKE_TURN.replace("stored = %s", "stored >= %s")),
        "job": patch.object(trials, "results_changed", lambda study: None),
        "thread": patch("survey.jobs.queue.wake", lambda: app.send_task(SWEEP)),
    }
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(get_wsgi_application())
    logging.disable()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for guard in sys.stdin:
        patch.stopall()
        removals[guard.strip()].start()
        print(server.server_port, flush=True)
