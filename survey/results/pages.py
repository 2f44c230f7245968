"""A page of results, put together from layers that may be of different revisions."""

import re
from typing import Any

from survey.results.models import Layer, Result
from survey.results.uses import Uses
from survey.studies.models import Study

UNDRAWN = {"undrawn": True, "file": None, "empty": "This figure is being drawn."}
LONG_NOTE = 200


def _folded(note: str) -> tuple[str, str]:
    """What is always shown of a note, and the rest. Of a long one, that is its first sentence."""
    lead, *rest = re.split(r"(?<=\.) (?=[A-Z])", note, maxsplit=1)
    return (lead, rest[0]) if rest and len(note) > LONG_NOTE else (note, "")


def uses_of(study: Study, scores: Result | None) -> Uses:
    """Only the scores know whether an import brought ratings."""
    return Uses.of(study, bool(scores and scores.summary.get("rated")))


def blocks_of(page: str, results: list[Result]) -> list[dict[str, Any]]:
    """Each block from the newest result that has it, in the report's order.

    A block names its `result` and its number of `readers`, and `is_earlier` if another on the page rests on a
    later revision.
    """
    newest = max((result.revision for result in results), default=0)
    blocks: dict[str, dict[str, Any]] = {}
    for result in sorted(results, key=lambda result: (result.revision, -result.layer)):
        for block in result.summary["pages"].get(page, []):
            flow = (
                result.summary["conditions"][name]
                if (name := block.get("condition"))
                else result.summary["flow"]
            )
            shown = block | {
                "result": result,
                "readers": flow["included"],
                # A text's note qualifies what it says, and so is never folded away.
                "folded": None if block["kind"] == "text" else _folded(block["note"]),
                "is_earlier": result.revision < newest,
            }
            if block.get("interim"):
                if not any(one.layer > result.layer and one.revision >= result.revision for one in results):
                    blocks = {block["key"]: shown} | blocks
            elif block.get("file") and result.layer < Layer.FILES:
                # An earlier figure keeps its own note, which may quote numbers.
                blocks.setdefault(block["key"], shown | UNDRAWN)
            else:
                blocks[block["key"]] = shown
    return list(blocks.values())
