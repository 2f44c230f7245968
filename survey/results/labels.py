"""What the metrics are called on pages, and what they mean."""

from typing import NamedTuple


class Label(NamedTuple):
    short: str
    name: str
    meaning: str


METRIC_LABELS = {
    "tp": Label("TP", "True positives", "lesions found"),
    "tn": Label("TN", "True negatives", "lesion-free frames left without a point"),
    "fp": Label("FP", "False positives", "points that found no lesion"),
    "fn": Label("FN", "False negatives", "lesions missed"),
    "sens": Label("Sens", "Sensitivity", "TP / (TP + FN), in %"),
    "spec": Label("Spec", "Specificity", "TN / (TN + FP), in %"),
    "acc": Label("Acc", "Accuracy", "(TP + TN) / (TP + TN + FP + FN), in %"),
    "bac": Label("BAC", "Balanced accuracy", "the mean of sensitivity and specificity, in %"),
    "ppv": Label("PPV", "Positive predictive value", "TP / (TP + FP), in %"),
    "npv": Label("NPV", "Negative predictive value", "TN / (TN + FN), in %"),
    "fnr": Label("FNR", "False negative rate", "FN / (TP + FN), in %"),
    "fpr": Label("FPR", "False positive rate", "FP / (TN + FP), in %"),
    "adr": Label("ADR", "Detection rate by case", "cases with a lesion in which one was found, in %"),
    "image_spec": Label("Frame spec", "Specificity by frame", "TN / lesion-free frames, in %"),
}

PAGE_TITLES = {
    "baseline": "Baseline",
    "comparisons": "Comparisons",
    "models": "Models",
    "robustness": "Other choices",
    "participation": "Participation",
    "mistakes": "False positives",
    "timing": "Time and clicks",
    "calibration": "Calibration",
    "methods": "Methods",
}
