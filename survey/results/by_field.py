"""The included readers, split by each field. Who is included is decided by the study's own groups."""

from collections.abc import Iterator

import numpy as np

from scoring.rules.metrics import group_means
from survey.readings.models import NO_GROUP
from survey.results.analysis import Analysis
from survey.results.exports.sheets import Rows
from survey.results.group_comparisons import Members
from survey.studies.models import Question

ROW_IS = "a value of a field, with the means of its included readers"
MEANINGS = {"field": "The field's key", "value": f'Its value, or "{NO_GROUP}"'}


def splits(analysis: Analysis) -> Iterator[tuple[Question, Members]]:
    """Each field, with the readings of each value that an included reader has."""
    for field in analysis.facts.fields:
        given = [reading.participant.answers.get(field.key, NO_GROUP) for reading in analysis.facts.readings]
        own = np.array(given, str)
        values = {value: (own == value) & analysis.included for value in [*field.values, NO_GROUP]}
        yield field, {value: members for value, members in values.items() if members.any()}


def rows(analysis: Analysis) -> Rows:
    yield ("field", "value", "n", *analysis.metrics_by_name)
    for field, values in splits(analysis):
        for value, members in values.items():
            yield (field.key, value, int(members.sum()), *group_means(analysis.all_metrics[members]).tolist())
