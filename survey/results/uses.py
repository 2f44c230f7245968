"""What a study's design and task use, which decides the pages, files and columns of its results."""

from dataclasses import dataclass, field

from survey.studies.models import Design, Study


@dataclass(frozen=True)
class Uses:
    """`conditions` means that two are scored. The defaults are those of the paper's study."""

    clips: bool = False
    conditions: bool = False
    arms: bool = False
    prompts: bool = False
    teaching: bool = False
    points: bool = True
    masks: bool = True
    ratings: bool = False
    diagnoses: bool = False
    positive_diagnosis: bool = False
    # They are no part of the design or task, so `is_default` ignores them.
    fields: bool = field(default=False, compare=False)
    # It asks more than which group a reader is in.
    questionnaire: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, study: Study, rated: bool = False) -> "Uses":
        """`rated` says that its readings hold ratings, which an import can bring although none were asked."""
        first, *others = study.conditions.all()
        questions = list(study.questions.all())
        return cls(
            clips=study.has_clips,
            conditions=bool(others),
            arms=study.design == Design.CROSSOVER,
            prompts=any(one.prompts for one in others),
            teaching=any(one.is_teaching for one in others),
            points=first.takes_points,
            masks=first.needs_masks,
            ratings=bool(first.rating) or (rated and first.needs_masks),
            diagnoses=bool(first.diagnoses),
            positive_diagnosis=study.positive_diagnosis in first.diagnosis_values,
            fields=any(one.is_field for one in questions),
            questionnaire=len(questions) > 1 or any(one.other or one.screens_out for one in questions),
        )

    @property
    def noun(self) -> str:
        return "clip" if self.clips else "frame"

    @property
    def questions(self) -> bool:
        """Whether frames have answers other than points."""
        return self.ratings or self.diagnoses

    @property
    def is_default(self) -> bool:
        return self == Uses()
