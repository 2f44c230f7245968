"""Letting outside teams in, and the neutral names under which they get the frames."""

from django.utils.crypto import salted_hmac

from scoring.errors import InputError
from survey.ai.models import OutsideTeam
from survey.studies import audit
from survey.studies.lifecycle import require_masks
from survey.studies.models import Stimulus, Study


def add_team(study: Study, name: str, allowance: int, actor: object) -> OutsideTeam:
    if study.feedback_released_at:
        raise InputError(
            "Readers have been given their results, so the masks are no longer hidden from a new team."
        )
    require_masks(study)
    with audit.logged(study, actor, f"Let the outside team {name} in", affects_results=False):
        return study.outside_teams.create(name=name, allowance=allowance)


def revoke_team(team: OutsideTeam, actor: object) -> None:
    """End the team's link, and take its submissions off the leaderboard."""
    with audit.logged(team.study, actor, f"Revoked the link of {team.name}", affects_results=False):
        OutsideTeam.objects.filter(id=team.id).update(revoked=True)


def neutral_frames(study: Study) -> dict[str, Stimulus]:
    """The study's frames by neutral name. Neither the names nor their order say anything of the real ones."""
    named = {
        f"{study.noun}-{salted_hmac('frame', str(f.id), algorithm='sha256').hexdigest()[:12]}": f
        for f in study.frames
    }
    return dict(sorted(named.items()))
