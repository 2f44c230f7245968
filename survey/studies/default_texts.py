"""The reader's default texts, made true for a study's design and task."""

from typing import Any

from survey.studies import designs
from survey.studies.catalogues import Counts, Texts, catalogue
from survey.studies.models import Condition, Design, Study
from survey.studies.placeholders import fill


def fill_all(texts: Texts, values: dict[str, Any]) -> Texts:
    return {
        name: fill_all(part, values) if isinstance(part, dict) else fill(part, values)
        for name, part in texts.items()
    }


def merged(texts: Texts, changes: Texts) -> Texts:
    return texts | {
        name: merged(texts.get(name, {}), part) if isinstance(part, dict) else part
        for name, part in changes.items()
    }


def _task_name(task: Condition) -> str:
    detection = "points" if task.takes_points else task.rating and "rating"
    return "_".join(filter(None, (detection, task.diagnosis_column and "diagnosis")))


def _instructions(design: str, task: Condition, parts: Texts) -> str:
    names = ["mark", "next", "limit" if task.max_points else "no_limit"] if task.takes_points else ["look"]
    asked = list(filter(None, (task.rating, task.diagnosis_column and "diagnosis")))
    steps = [parts["steps"][name] for name in names + asked]
    if asked:
        steps[-1] += f" {parts['steps']['keys']}"
    listed = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
    return f"{listed}\n\n{parts['closing'][design]}\n"


def default_texts(study: Study, task: Condition, language: str) -> Texts:
    """All of the page's texts, before the study's settings are filled in."""
    counts = Counts(points=task.max_points or 0)
    texts = catalogue("reader", language, counts)
    is_the_papers = task.is_the_papers and not study.has_clips
    if is_the_papers and task.timed:
        return texts
    chosen = designs.settings_of(study)
    days = chosen["wait_days"]
    counts = counts._replace(days=days or 0)
    clips = catalogue("clips", language, counts) if study.has_clips else {}
    more = merged(catalogue("designs", language, counts), clips)
    more.pop("mail", None)
    untimed = {} if task.timed else more["untimed"]
    if untimed and study.has_clips:
        untimed = {"parts": {"steps": {"diagnosis": untimed["parts"]["steps"]["diagnosis"]}}}
    del more["untimed"]
    parts, where = merged(more.pop("parts"), untimed.get("parts", {})), more.pop("where")
    applies = {
        study.design: True,
        "wait": days,
        "rounds": study.design != Design.SINGLE,
        "no_points": not task.takes_points,
        "diagnosis_alone": not task.needs_masks,
    }
    own = {
        "title": texts["study"]["title"] if task.takes_points else parts["title_without_points"],
        # Only the first paragraph says what the study is for.
        "information": "\n\n".join(
            [parts["purpose"][study.design], *texts["study"]["information"].split("\n\n")[1:]]
        ),
        "instructions": _instructions(study.design, task, parts),
    }
    if is_the_papers:
        del own["information"]
    for changes in (more, {"study": own}, *(where[name] for name in where if applies.get(name)), untimed):
        texts = merged(texts, changes)
    phrases = {
        "task": parts["task"][_task_name(task)],
        "prompts": parts["prompts"].get(chosen["prompts"], ""),
        "later": parts["later"]["days" if days else "none"],
    }
    return fill_all(texts, phrases)
