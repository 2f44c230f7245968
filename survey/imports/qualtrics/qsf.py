"""A survey's definition, as Qualtrics exports it in a .qsf: pictures' sizes, answer codes and blocks."""

import html
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.utils.html import strip_tags

from scoring.errors import InputError
from scoring.files.characters import visible
from scoring.files.documents import MAX_JSON_BYTES
from scoring.files.kinds import Expected, naming_other_kinds
from scoring.files.signatures import Family

HOW_TO_GET = "In Qualtrics, choose Survey, Tools, Import/Export, Export survey."


@dataclass
class QsfQuestion:
    """One question. `labels` are its choices, by the code that a numeric export holds."""

    id: str
    tag: str
    kind: str
    labels: dict[str, str]
    size: tuple[int, int] | None


@dataclass
class SurveyDefinition:
    """`blocks` gives question ids under each name that a display order may use for a block."""

    name: str = ""
    questions: list[QsfQuestion] = field(default_factory=list)
    blocks: dict[str, list[str]] = field(default_factory=dict)

    def find(self, question_id: str, tag: str) -> QsfQuestion | None:
        """Every survey has a QID1, so the tag must agree as well."""
        found = [q for q in self.questions if q.tag.lower() == tag.lower() and question_id in ("", q.id)]
        return found[0] if len(found) == 1 else None


def read_qsf(path: Path, name: str) -> SurveyDefinition:
    with naming_other_kinds(path, name, Expected("a Qualtrics survey file", {Family.JSON}, HOW_TO_GET)):
        return _read(path, name)


def _read(path: Path, name: str) -> SurveyDefinition:
    if path.stat().st_size > MAX_JSON_BYTES:
        raise InputError(
            f"{name} is over {MAX_JSON_BYTES // 10**6} MB, so it is not a Qualtrics survey file."
        )
    try:
        elements = json.loads(path.read_bytes())["SurveyElements"]
        payloads = [(element["Element"], element.get("Payload")) for element in elements]
        questions = [_question(payload) for kind, payload in payloads if kind == "SQ"]
        blocks = [block for kind, payload in payloads if kind == "BL" for block in _keyed(payload).values()]
        flows = [payload for kind, payload in payloads if kind == "FL"]
        return SurveyDefinition(name, questions, _block_names(blocks, flows))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is damaged, or is not a Qualtrics survey file. {HOW_TO_GET}") from error


def _keyed(items: Any) -> dict[str, Any]:
    """Qualtrics writes a list where the keys happen to run from 0."""
    return items if isinstance(items, dict) else {str(n): item for n, item in enumerate(items or [])}


def _words(markup: Any) -> str:
    # An unescaped "<200" is common in a choice, and strip_tags keeps it.
    return " ".join(visible(html.unescape(strip_tags(str(markup)))).split())


def _question(payload: dict[str, Any]) -> QsfQuestion:
    recoded = _keyed(payload.get("RecodeValues"))
    choices = _keyed(payload.get("Choices")) if payload.get("QuestionType") == "MC" else {}
    codes = {key: str(recoded.get(key, key)).strip() for key in choices}
    uses = Counter(codes.values())
    width, height = (str(payload.get(side, "")).removesuffix("px") for side in ("Width", "Height"))
    sized = width.isdecimal() and height.isdecimal() and int(width) and int(height)
    return QsfQuestion(
        id=str(payload["QuestionID"]),
        tag=visible(str(payload.get("DataExportTag", ""))).strip(),
        kind=str(payload.get("QuestionType")),
        labels={
            code: _words(choices[key].get("Display", "")) for key, code in codes.items() if uses[code] == 1
        },
        size=(int(width), int(height)) if sized else None,
    )


def _block_names(blocks: list[dict[str, Any]], flows: list[dict[str, Any]]) -> dict[str, list[str]]:
    named: dict[str, list[str]] = {}
    titles = Counter(block.get("Description") for block in blocks)
    for block in blocks:
        parts = _keyed(block.get("BlockElements")).values()
        named[str(block.get("ID"))] = [part["QuestionID"] for part in parts if "QuestionID" in part]
        if titles[block.get("Description")] == 1:
            named[str(block.get("Description"))] = named[str(block.get("ID"))]
    for step in (step for flow in flows for step in _steps(flow)):
        inside = [question for inner in _steps(step) for question in named.get(inner.get("ID", ""), [])]
        named[str(step.get("FlowID"))] = inside
    return named


def _steps(step: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield step
    for inner in step.get("Flow") or []:
        yield from _steps(inner)
