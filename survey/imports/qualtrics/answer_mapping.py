"""Which answer is which group or device. Only what the words plainly say is proposed, and never a code."""

import re
from dataclasses import dataclass

from scoring.files.characters import normalise_label
from scoring.files.names import fold
from scoring.rules.calibration import DEVICES
from survey.imports.qualtrics.records import AnswerMapping, ExportedQuestion, ExportSummary
from survey.readings.models import NO_GROUP
from survey.studies.catalogues import catalogue
from survey.studies.models import LANGUAGES, Study

# Words that can be dropped without changing which choice is meant, unlike "or more" and "not".
FILLER = re.compile(
    r"\b(procedures?|colonoscop(y|ies|ias?)|procedimientos?|exploraciones|computer|ordenador|pc)\b"
)
SIGNS = {
    r"\b(more than|over|más de)\b": ">",
    r"\b(less than|fewer than|under|menos de)\b": "<",
    r"^(?:between|from|entre|de) (?=\d)|(?<=\d)[,. ](?=\d{3}\b)": "",
    r"(?<=\d) (to|and|a|y) (?=\d)": "-",
}
DEVICE_WORDS = {
    "desktop": ("sobremesa", "de escritorio"),
    "laptop": ("notebook",),
    "tablet": ("ipad",),
    "phone": ("mobile phone", "mobile", "smartphone", "cell phone", "teléfono", "teléfono móvil"),
}


@dataclass
class Factor:
    """The study's groups, or the devices. `synonyms` gives each value's other spellings."""

    key: str
    synonyms: dict[str, list[str]]
    topic: str
    if_blank: str = ""

    @property
    def values(self) -> list[str]:
        return [*self.synonyms, *filter(None, [self.if_blank])]

    def read(self, words: str) -> str:
        """The one value that the words mean, or ""."""
        if words in self.values:
            return words
        for simplify in (normalise_label, _gist):
            found = [
                v for v, others in self.synonyms.items() if simplify(words) in map(simplify, (v, *others))
            ]
            if len(found) == 1 and simplify(words):
                return found[0]
        return ""

    def propose(self, export: ExportSummary, question: int | None) -> AnswerMapping:
        labels = {} if question is None else codes(export, export.questions[question])
        values: dict[str, str] = {}
        for answer in export.answers(question):
            if not answer:
                values[answer] = self.if_blank
            elif answer in labels or not is_code(export, answer):
                values[answer] = self.read(labels.get(answer, answer))
        return AnswerMapping(question, {answer: value for answer, value in values.items() if value})

    def understood(self, export: ExportSummary, question: int) -> int:
        """How many responses give an answer that has a plain meaning."""
        counts = export.answers(question)
        return sum(counts[answer] for answer in self.propose(export, question).values if answer)

    def likeliest(self, export: ExportSummary) -> int | None:
        fits = [
            (self.understood(export, index), bool(re.search(self.topic, fold(f"{one.tag} {one.text}"))))
            for index, one in enumerate(export.questions)
        ]
        return fits.index(max(fits)) if any(map(any, fits)) else None


def factors(study: Study) -> tuple[Factor, Factor]:
    grouping = study.grouping
    groups = {choice["value"]: list(choice["label"].values()) for choice in grouping.choices}
    asked = [re.escape(fold(words)) for words in (grouping.name, *grouping.prompt.values()) if words]
    devices = {
        device: [
            *DEVICE_WORDS[device],
            *(catalogue("reader", language)["device"][device] for language in LANGUAGES),
        ]
        for device in DEVICES
    }
    return Factor("group", groups, "|".join(asked), NO_GROUP), Factor("device", devices, "device|dispositivo")


def is_code(export: ExportSummary, answer: str) -> bool:
    return not export.labelled and answer.lstrip("-").isdecimal()


def codes(export: ExportSummary, question: ExportedQuestion) -> dict[str, str]:
    """The .qsf's words for each code. Among labels, a "2" is the choice that reads "2", not the second."""
    return {} if export.labelled and set(question.counts) & set(question.labels.values()) else question.labels


def _gist(words: str) -> str:
    words = fold(words)
    for pattern, sign in SIGNS.items():
        words = re.sub(pattern, sign, words)
    return normalise_label(FILLER.sub("", words))
