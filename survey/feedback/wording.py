"""Stored feedback in a reader's language, ready for the page."""

from typing import Any

from survey.baselines.totals import MIN_PUBLIC_GROUP
from survey.feedback.people import EVERYONE
from survey.studies.catalogues import catalogue
from survey.studies.diagnoses import diagnosis_labels
from survey.studies.models import Study
from survey.studies.placeholders import fill
from survey.studies.texts import own_texts, translated
from survey.studies.translations import translation_of, with_own_words

Data = dict[str, Any]

# The kinds of mistake in the order of the page. The last two are folded away.
KINDS = ("missed", "doubted", "misdiagnosed", "false", "suspected")


def result_words(study: Study, language: str) -> Data:
    texts = dict(catalogue("feedback", language))
    of_clips = texts.pop("clips")
    return texts | (of_clips if study.has_clips else {})


class Wording:
    def __init__(self, study: Study, language: str) -> None:
        conditions, grouping, own = study.scored_conditions, study.grouping, own_texts(study, language)
        values = {
            "target": own["target"],
            "targets": own["targets"],
            "question": translated(grouping.prompt, language),
            "least": MIN_PUBLIC_GROUP,
            "levels": conditions[0].rating_levels,
        }
        texts = with_own_words(result_words(study, language), "feedback", translation_of(study, language))
        self.words = {key: fill(text, values) for key, text in texts.items()}
        self.conditions = [self.words[one.name] if one.name else "" for one in conditions]
        self.diagnoses = diagnosis_labels(conditions[0], language)
        self.groups = {one["value"]: translated(one["label"], language) for one in grouping.choices}

    def say(self, key: str, **values: object) -> str:
        return fill(self.words[key], values)

    def _figure(self, name: str, hundredths: int) -> str:
        if name == "auc":
            return f"{hundredths / 100:.2f}".replace(".", self.words["decimal"])
        return self.say("percent", n=hundredths)

    def _row(self, name: str, label: str, values: list[int | None], **marks: bool) -> Data:
        bars = [
            {"condition": at, "label": self.conditions[at], "width": value, "text": self._figure(name, value)}
            for at, value in enumerate(values)
            if value is not None
        ]
        row = {"label": label, "bars": bars, **marks}
        if len(bars) == 2:
            # Of the rounded values, so that what the reader sees adds up.
            change = (values[1] or 0) - (values[0] or 0)
            size = self._figure(name, abs(change)) if name == "auc" else str(abs(change))
            row["change"] = f"{'+' if change > 0 else '−'}{size}" if change else "="
        return row

    def measure(self, stored: Data, own_group: str) -> Data:
        name, total = stored["name"], stored["total"]
        headline = [
            {
                "condition": at,
                "label": self.conditions[at],
                "text": self.say("fraction", n=count, total=total) if total else self._figure(name, value),
            }
            for at, (value, count) in enumerate(zip(stored["own"], stored["counts"], strict=True))
            if value is not None
        ]
        rows = [self._row(name, self.words["you"], stored["own"], is_reader=True)] if headline else []
        for at, (group, means) in enumerate(stored["groups"]):
            label = self.words["everyone"] if group == EVERYONE else self.groups.get(group, group)
            leads = at == 0 and group != EVERYONE
            rows.append(self._row(name, label, means, is_own_group=group == own_group, leads_groups=leads))
        return {
            "title": self.words[name],
            "note": self.words.get(f"{name}_note"),
            "own": headline,
            "rows": rows,
        }

    def groups_note(self, measures: list[Data]) -> str:
        shown = {group for one in measures for group, _ in one["groups"]}
        return self.words["no_groups" if not shown else "all_note" if shown == {EVERYONE} else "groups_note"]

    def sections(self, mistakes: dict[str, Data], shown: set[int]) -> list[Data]:
        """Only the frames whose ids are `shown`."""
        found = []
        for kind in (kind for kind in KINDS if kind in mistakes):
            count, listed = mistakes[kind]["count"], mistakes[kind]["frames"]
            if frames := [self._frame(kind, frame) for frame in listed if frame["id"] in shown]:
                more = self.say("first_only", n=len(listed), total=count) if count > len(listed) else ""
                is_folded = kind in KINDS[-2:]
                found.append(
                    {"title": self.words[kind], "frames": frames, "more": more, "is_folded": is_folded}
                )
        return found

    def _frame(self, kind: str, frame: Data) -> Data:
        looks = [
            look
            | {
                "label": self.conditions[look["condition"]],
                "text": self._answer(kind, frame, look),
                "others": look["others"] is not None and self.say("others", n=look["others"]),
            }
            for look in frame["looks"]
        ]
        truth = self.diagnoses.get(frame["diagnosis"], frame["diagnosis"])
        marks = [[look["condition"], *xy] for look in looks for xy in look["marks"]]
        pictures = [still | {"text": self._when(still["when"])} for still in frame.get("stills", [])]
        return frame | {
            "looks": looks,
            "truth": kind == "misdiagnosed" and self.say("truth", name=truth),
            "pictures": pictures or [{"outline": frame["outline"], "marks": marks}],
        }

    def _when(self, seconds: list[float]) -> str:
        start, *end = (f"{one:.1f}".replace(".", self.words["decimal"]) for one in seconds)
        return self.say("visible", start=start, end=end[0]) if end else self.say("at", start=start)

    def _answer(self, kind: str, frame: Data, look: Data) -> str:
        if kind == "misdiagnosed":
            given = self.diagnoses.get(look["diagnosis"], look["diagnosis"])
            return self.say("said", name=given) if given else self.words["no_answer"]
        if kind == "false":
            return self.words["false_mark" if look["false"] else "no_false_mark"]
        if kind != "missed":
            return (
                self.words["no_answer"]
                if look["rating"] is None
                else self.say("rated", n=f"{look['rating']:g}")
            )
        if frame["lesions"] > 1:
            return self.say("found_some", n=look["found"], total=frame["lesions"])
        return self.words["found" if look["found"] else "marked_elsewhere" if look["false"] else "not_found"]
