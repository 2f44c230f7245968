"""What the metrics are called on pages, and what they mean."""

from typing import NamedTuple

from scoring.rules.clips.reactions import HORIZON_SECONDS
from scoring.rules.metrics import ALARM_RATE, METRICS, REACTION
from survey.results.report.clip_rules import MERGED
from survey.site.text import reworded


class MetricLabel(NamedTuple):
    short: str
    name: str
    meaning: str
    decimals: int = 2


METRIC_LABELS = {
    "tp": MetricLabel("TP", "True positives", "lesions found"),
    "tn": MetricLabel("TN", "True negatives", "lesion-free frames left without a point"),
    "fp": MetricLabel("FP", "False positives", "points that found no lesion"),
    "fn": MetricLabel("FN", "False negatives", "lesions missed"),
    "sens": MetricLabel("Sens", "Sensitivity", "TP / (TP + FN), in %"),
    "spec": MetricLabel("Spec", "Specificity", "TN / (TN + FP), in %"),
    "acc": MetricLabel("Acc", "Accuracy", "(TP + TN) / (TP + TN + FP + FN), in %"),
    "bac": MetricLabel("BAC", "Balanced accuracy", "the mean of sensitivity and specificity, in %"),
    "ppv": MetricLabel("PPV", "Positive predictive value", "TP / (TP + FP), in %"),
    "npv": MetricLabel("NPV", "Negative predictive value", "TN / (TN + FN), in %"),
    "fnr": MetricLabel("FNR", "False negative rate", "FN / (TP + FN), in %"),
    "fpr": MetricLabel("FPR", "False positive rate", "FP / (TN + FP), in %"),
    "adr": MetricLabel("ADR", "Detection rate by case", "cases with a lesion in which one was found, in %"),
    "image_spec": MetricLabel("Frame spec", "Specificity by frame", "TN / lesion-free frames, in %"),
    ALARM_RATE: MetricLabel("Alarms/min", "False alarms a minute", "FP / the length of all clips"),
    REACTION: MetricLabel(
        "Reaction time",
        "Restricted mean reaction time",
        f"seconds until a lesion is found, with a miss or a later find counted as {HORIZON_SECONDS:g} s",
    ),
    "auc": MetricLabel("AUC", "Area under the ROC curve", "from each frame's highest rating, 0 to 1", 3),
    "wafroc": MetricLabel("wAFROC", "Area under the wAFROC curve", "from each lesion's rating, 0 to 1", 3),
    "diagnosis_acc": MetricLabel("Diagnosis acc", "Accuracy of diagnoses", "right diagnoses / frames, in %"),
    "diagnosis_sens": MetricLabel(
        "Diagnosis sens", "Sensitivity of diagnoses", "frames of the positive diagnosis given it, in %"
    ),
    "diagnosis_spec": MetricLabel(
        "Diagnosis spec", "Specificity of diagnoses", "frames of other diagnoses given one of those, in %"
    ),
    "no_diagnosis": MetricLabel("No answer", "Unanswered diagnoses", "frames given no diagnosis, in %"),
    "confident_share": MetricLabel(
        "High confidence", "Share of high confidence", "high-confidence diagnoses / frames, in %"
    ),
    "confident_acc": MetricLabel(
        "Confident acc", "High-confidence accuracy", "high-confidence diagnoses that were right, in %"
    ),
    "confident_npv": MetricLabel(
        "Confident NPV",
        "High-confidence NPV",
        "high-confidence answers that ruled out the positive diagnosis and were right to, in %",
    ),
}


def metric_labels(noun: str) -> dict[str, MetricLabel]:
    """For a study of frames or of clips."""
    labels = {
        name: MetricLabel(
            reworded(one.short, noun), reworded(one.name, noun), reworded(one.meaning, noun), one.decimals
        )
        for name, one in METRIC_LABELS.items()
    }
    if noun == "clip":
        alarms = f"false alarms: each point that found no lesion, unless it came {MERGED}"
        labels["fp"] = labels["fp"]._replace(meaning=alarms)
    return labels


def point_labels(noun: str) -> list[MetricLabel]:
    """Of the metrics of points, in the order of the tables."""
    labels = metric_labels(noun)
    return [labels[name] for name in (*METRICS, *[ALARM_RATE] * (noun == "clip"))]
