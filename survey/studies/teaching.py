"""Choosing the teaching frames, and what they explain. Call what changes them with the study locked."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db import transaction

from scoring.errors import InputError, refuse
from scoring.files.numbers import is_missing
from survey.site.text import plural
from survey.studies import audit, diagnoses, pilot_runs
from survey.studies.frame_details import require_free_roles
from survey.studies.lifecycle import require_editable
from survey.studies.models import Stimulus, Study
from survey.studies.wording import MAX_EXPLANATION

Role = Stimulus.Role
# What the column "role" may say. An empty cell leaves its frame as it is.
ROLES: dict[str, str] = {role.value: role for role in Role} | {"test": Role.STUDY}


@dataclass(frozen=True)
class Case:
    """Frames that teach together or test together. A frame without a case is one by itself."""

    key: str
    name: str
    diagnosis_column: str
    frames: list[Stimulus]

    @property
    def taught(self) -> int:
        return sum(frame.role == Role.TEACHING for frame in self.frames)

    @property
    def is_split(self) -> bool:
        return 0 < self.taught < len(self.frames)

    @property
    def lesions(self) -> int:
        return sum(map(_lesions, self.frames))

    @property
    def diagnoses(self) -> list[str]:
        return sorted({frame.metadata.get(self.diagnosis_column, "") for frame in self.frames} - {""})

    @property
    def sample(self) -> list[Stimulus]:
        return sorted(self.frames, key=_lesions, reverse=True)[:2]


def _lesions(frame: Stimulus) -> int:
    return len(frame.lesions) if frame.reference else 0


def cases_of(study: Study) -> list[Case]:
    found: dict[str, Case] = {}
    column = study.condition.diagnosis_column
    for frame in study.stimuli.filter(role__in=[Role.STUDY, Role.TEACHING]):
        key = f"case {frame.case}" if frame.case else f"frame {frame.id}"
        found.setdefault(key, Case(key, frame.case or frame.name, column, [])).frames.append(frame)
    return list(found.values())


def choose(study: Study, teaches: Mapping[str, bool], actor: object) -> str:
    """Say, by the cases' keys, which teach and which test. The others stay. Returns what the study then has."""
    cases = {case.key: case for case in cases_of(study)}
    if not teaches.keys() <= cases.keys():
        raise InputError("The cases have changed since this page was shown. Look at them again.")
    roles = {
        frame: Role.TEACHING if does else Role.STUDY
        for key, does in teaches.items()
        for frame in cases[key].frames
    }
    return _set_roles(study, roles, actor)


def put_back(study: Study, actor: object) -> str:
    return _set_roles(study, dict.fromkeys(study.teaching_frames, Role.STUDY), actor)


@transaction.atomic
def _set_roles(study: Study, roles: Mapping[Stimulus, str], actor: object) -> str:
    if changed := [frame for frame, role in roles.items() if role != frame.role]:
        require_free_roles(study)
        for frame in changed:
            frame.give_role(roles[frame])
        Stimulus.objects.bulk_update(changed, Stimulus.ROLE_FIELDS, 200)
        if not study.frames.exists():
            raise InputError(f"The tests need {study.noun}s too. Leave at least one case for them.")
        diagnoses.follow_frames(study)
        pilot_runs.end(study)
    taught = plural(study.teaching_frames.count(), f"teaching {study.noun}")
    has = f"{taught} and {study.frames.count()} to score"
    if changed:
        audit.record_change(
            study, actor, f"Changed the use of {plural(len(changed), study.noun)}, leaving {has}"
        )
    return has


def set_explanation(study: Study, frame: Stimulus, words: Mapping[str, str], actor: object) -> None:
    require_editable(study)
    with audit.logged(study, actor, f"Changed the explanation of {frame}", affects_results=False):
        frame.explanation = {language: text for language, text in (frame.explanation | words).items() if text}
        frame.save(update_fields=["explanation"])


def _names_teaching(frames: Collection[Stimulus]) -> bool:
    """Otherwise the column "role" means something else, and is only a note."""
    return any(_role_cell(frame) == Role.TEACHING for frame in frames)


def _role_cell(frame: Stimulus) -> str:
    return "" if is_missing(cell := frame.metadata.get("role", "")) else cell.casefold()


def _explanations(study: Study, frame: Stimulus) -> dict[str, str]:
    columns = [
        (study.languages[0], "explanation"),
        *((code, f"explanation_{code.lower()}") for code in study.languages),
    ]
    cells = [(language, frame.metadata.get(column, "")) for language, column in columns]
    return {language: text for language, text in cells if not is_missing(text)}


def table_differs(study: Study) -> bool:
    """Whether the columns "role" and "explanation" of frames.csv say anything that the study does not have."""
    frames = list(study.stimuli.all())
    if _names_teaching(frames) and any(
        ROLES.get(cell) != frame.role for frame in frames if (cell := _role_cell(frame))
    ):
        return True
    return any(_explanations(study, frame).items() - frame.explanation.items() for frame in frames)


@transaction.atomic
def take_from_table(study: Study, actor: object) -> None:
    """Only training asks for this: to any other study, these columns are notes like the rest."""
    require_editable(study)
    frames = list(study.stimuli.all())
    roles = (
        {frame: cell for frame in frames if (cell := _role_cell(frame))} if _names_teaching(frames) else {}
    )
    explained = {frame: words for frame in frames if (words := _explanations(study, frame))}
    problems = [
        f'{frame} has the role "{cell}". Write one of {", ".join(ROLES)}, or leave it empty.'
        for frame, cell in roles.items()
        if cell not in ROLES
    ]
    problems += [
        f"The explanation of {frame} is too long. It can have {MAX_EXPLANATION:,} characters."
        for frame, words in explained.items()
        if max(map(len, words.values())) > MAX_EXPLANATION
    ]
    refuse(f"The roles and explanations in {study.noun}s.csv cannot be used yet:", problems)
    _set_roles(study, {frame: ROLES[cell] for frame, cell in roles.items()}, actor)
    for frame, words in explained.items():
        frame.explanation |= words
    if explained:
        Stimulus.objects.bulk_update(explained, ["explanation"], 200)
        audit.record(
            study,
            actor,
            f"Took the explanations of {plural(len(explained), study.noun)} from {study.noun}s.csv",
        )
