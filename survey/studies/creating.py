"""Starting a study in the admin. A worker then reads its frames, in `importing.py`."""

from collections.abc import Mapping
from typing import IO, Any

from django.db import transaction

from survey.studies import audit, uploads
from survey.studies.importing import FRAMES_UPLOAD, create_study
from survey.studies.lifecycle import unused_slug
from survey.studies.models import Study
from survey.teams.models import Team
from survey.teams.roles import own_team


@transaction.atomic
def create_draft(title: str, team: Team | None, user: Any, action: str = "Created the study") -> Study:
    """Without a team, the user gets a new one."""
    study = create_study(Study(slug=unused_slug(title), title=title, team=team or own_team(user)))
    audit.record(study, user, action)
    return study


def create_from_upload(title: str, team: Team | None, files: Mapping[str, IO[bytes]], user: Any) -> Study:
    """Make a draft and queue its frames."""
    study = create_draft(title, team, user, "Created the study and uploaded its files")
    uploads.receive(study, FRAMES_UPLOAD, files, ask=True)
    return study


def upload_again(study: Study, files: Mapping[str, IO[bytes]], actor: object) -> None:
    """Queue other frames for a study whose upload failed."""
    uploads.receive(study, FRAMES_UPLOAD, files, ask=True)
    audit.record(study, actor, "Uploaded files")
