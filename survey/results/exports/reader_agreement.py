"""The table of agreement between readers."""

from survey.results.exports.answers import INTERVAL
from survey.results.exports.sheets import Rows
from survey.results.group_names import MEANING, file_name
from survey.results.study_analysis import StudyAnalysis

MEANINGS = {
    "experience": MEANING,
    "answer": "found (a lesion, or missed it), marked (a frame, or left it unmarked), rating or diagnosis",
    "metric": (
        "percent (agreement, in %), kappa (Fleiss') or ac1 (Gwet's). For ratings all have quadratic weights, "
        "which makes ac1 Gwet's AC2"
    ),
    "n": "Included readers who gave such answers",
    "items": "The lesions or frames that they answered on",
    "estimate": "The group's one value",
}


def rows(study: StudyAnalysis) -> Rows:
    yield (*["condition"] * study.is_paired, "experience", "answer", "metric", "n", "items", *INTERVAL)
    for condition, answers in study.reader_agreement.items():
        for answer, groups in answers.items():
            for group, own in groups.items():
                whose = (*[condition] * study.is_paired, file_name(group, study.first.groups))
                for metric, one in own.coefficients.items():
                    yield (
                        *whose,
                        answer,
                        metric,
                        own.n,
                        own.items,
                        *(getattr(one, name) for name in INTERVAL),
                    )
