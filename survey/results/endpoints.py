"""The metrics that a study is judged by. The task fixes them, so that nobody picks them by their results."""

from scoring.rules.metrics import ALARM_RATE, REACTION
from survey.results.analysis import Analysis
from survey.studies.models import Condition


def endpoints(last: Analysis) -> list[str]:
    """Given the study's last condition. It may lack some of them."""
    facts = last.facts
    area = "wafroc" if facts.condition.rating == Condition.Rating.POINT else "auc"
    # A second look knows where the lesions are, so its times say nothing of the prompts.
    on_clips = [ALARM_RATE] if last.is_second_look else [ALARM_RATE, REACTION]
    return ["sens", *(on_clips if facts.study.has_clips else ["spec"]), area, "diagnosis_acc"]
