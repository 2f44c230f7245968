"""Choosing a design, and what each needs before it opens."""

import pytest
from django.utils import timezone

from scoring.errors import InputError
from survey.readings.models import Trial
from survey.studies import designs, duration
from survey.studies.copying import copy_study
from survey.studies.deleting import delete_study
from survey.studies.lifecycle import close_study, open_study
from survey.studies.models import Condition, Study
from tests.support.prompts import add_prompts
from tests.support.protocol import ApiReader

CHOOSE = "design/choose/"
BOX = {"polyp-one": [(64, 72, 32, 36)]}


def rounds(study):
    return [
        [(one.condition.name, one.wait_days) for one in arm] for arm in designs.rounds_by_arm(study).values()
    ]


def test_switching_back_and_forth_keeps_the_task_and_ends_the_pilots(draft, researcher):
    draft.conditions.update(seconds=7)
    assert researcher.page().count("<li class=") == 6
    pilot = ApiReader(draft, draft.invitations.create(pilot=True)).begin().read(frames=2)
    researcher.save(CHOOSE, design="single")
    assert Trial.objects.count() == 2

    assert "less than or equal to 365" in researcher.save(CHOOSE, design="crossover", washout_days=400)
    researcher.save(CHOOSE, design="crossover", washout_days=21, posttest_days="hidden, so anything")
    assert rounds(draft) == [[("unaided", 0), ("aided", 21)], [("aided", 0), ("unaided", 21)]]
    assert (Trial.objects.count(), draft.participants.count()) == (0, 0)
    assert pilot.post("resume", {}).status_code >= 400
    assert not Study.objects.get().removes_outliers

    draft.conditions.filter(name="aided").update(prompts="heat map")
    Study.objects.update(texts={"es": {"information": "Una sola vez"}})
    assert "Your own information did not change" in researcher.save(CHOOSE, design="second-look")
    assert list(draft.conditions.values_list("prompts", "seconds")) == [("", 7), ("heat map", 7)]
    researcher.save(CHOOSE, design="training", posttest_days=180)
    assert rounds(draft) == [[("pretest", 0), ("teaching", 0), ("posttest", 180)]]
    assert not Study.objects.get().removes_outliers
    assert researcher.form(CHOOSE, "design").values["washout_days"] == ["14"]
    assert "The outlier rule is now on." in researcher.save(CHOOSE, design="single")
    assert (rounds(draft), draft.condition.seconds) == ([[("", 0)]], 7)
    assert Study.objects.get().removes_outliers


def test_a_stale_tab_is_told_that_its_washout_was_not_saved(draft, researcher):
    researcher.save(CHOOSE, design="crossover")
    edited, untouched = (researcher.form(CHOOSE, "design") for _ in range(2))
    researcher.save(CHOOSE, design="training")
    assert "The design was changed after you opened the page" in researcher.send(edited, washout_days=21)
    assert "Saved." in researcher.send(untouched)
    assert rounds(draft) == [[("pretest", 0), ("teaching", 0), ("posttest", 0)]]


def test_a_crossover_opens_once_it_is_complete_and_is_then_frozen(draft, researcher):
    researcher.save(CHOOSE, design="crossover")
    stale = researcher.form(CHOOSE, "design")
    draft.questions.update(stage="after")
    for path in ("pilot/", "open/"):
        told = researcher.post(path)
        assert "Choose the AI's prompts" in told
        assert '"Experience" to be asked before the frames' in told
    assert not draft.invitations.exists()
    draft.questions.update(stage="before")
    draft.questions.create(key="late", name="Late", stage="after", prompt={}, choices=[{"value": "a"}])
    add_prompts(draft, BOX)
    assert "The study is open" in researcher.post("open/")

    assert "frozen" in researcher.send(stale, washout_days=1)
    assert "close the study first" in researcher.post("design/grouping/", reference="late:a")
    study = Study.objects.get()
    assert (designs.wait_of(study), study.group_by, study.removes_outliers) == (14, "experience", False)

    close_study(study)
    assert "Give readers their results" in researcher.page()
    Study.objects.update(feedback_released_at=timezone.now())
    assert "Open the study again" not in researcher.page()
    with pytest.raises(InputError, match="cannot be opened again"):
        open_study(study)
    assert copy_study(Study.objects.get(), "ana").feedback_released_at is None


def test_a_copy_has_the_whole_design_and_can_be_deleted(draft, researcher):
    researcher.upload("frame,kind\npolyp-one,a\npolyp-two,b\nclear-a,b\nclear-b,b")
    researcher.save(CHOOSE, design="crossover", washout_days=3)
    researcher.save("design/", no_outlier_rule=[], no_time_limit="on")
    researcher.save("design/task/", rating="point", rating_levels=7, diagnosis_column="kind")
    researcher.save("design/task/", positive_diagnosis="b", diagnosis_threshold=80)
    draft.refresh_from_db()
    add_prompts(draft, BOX)
    copy = copy_study(draft, "ana")
    assert rounds(copy) == [[("unaided", 0), ("aided", 3)], [("aided", 0), ("unaided", 3)]]
    fields = ("name", "prompts", *Condition.TASK)
    assert list(copy.conditions.values(*fields)) == list(draft.conditions.values(*fields))
    assert (copy.removes_outliers, copy.positive_diagnosis, copy.diagnosis_threshold) == (True, "b", 80)
    ApiReader(copy, copy.invitations.create(pilot=True)).begin().read()
    delete_study(copy, "ana")
    assert list(Study.objects.all()) == [draft]


def test_the_time_that_each_design_takes():
    task = Condition()
    assert duration.estimate("single", task, 65, 0, 0) == [10]
    assert duration.estimate("crossover", task, 65, 0, 14) == [10, 10]
    assert duration.estimate("crossover", task, 65, 0, 0) == [18]
    assert duration.estimate("training", task, 60, 8, 30) == [11, 9]
