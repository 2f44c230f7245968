"""The sentences and the figure that the results open with."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

from survey.jobs.worker import drain
from survey.readings import exclusions
from survey.readings.withdrawal import withdraw
from survey.results.computing import refresh
from survey.results.group_comparisons import GroupComparison
from survey.results.report import style
from survey.results.report.answer import groups, page
from survey.results.report.contents import pages_of
from survey.results.study_analysis import analyse_study
from survey.results.uses import Uses
from tests.support.designs import add_reading
from tests.support.jobs import waiting_kinds
from tests.support.prompts import add_boxes
from tests.support.protocol import ApiReader, add_readers
from tests.support.studies import LEFT, PLAN, make_study

pytestmark = pytest.mark.django_db

RESULTS = "/admin/studies/small/results/"
ON_LEFT, ON_RIGHT, NOWHERE = (160, 180), (480, 180), (50, 300)
ALL = {"polyp-one": [ON_LEFT], "polyp-two": [ON_LEFT, ON_RIGHT]}
ONE = {"polyp-one": [ON_LEFT], "clear-a": [NOWHERE]}


def add(study, group, count, clicks):
    add_readers(study, [(f"{group}-{n}", group, "desktop", clicks) for n in range(count)])


def answer(study):
    with style.drawing():
        text, figure = page.blocks(analysed := analyse_study(study))
    (quick,) = page.quick(analysed)
    return SimpleNamespace(
        lines=text.text.split("\n\n"), note=text.note, figure=figure, quick=quick.text.split("\n\n")
    )


@pytest.mark.parametrize("design", ["single", "crossover", "second-look", "training"])
def test_a_study_without_readers_claims_nothing(tmp_path, design):
    said = answer(make_study(tmp_path, design=design))
    assert (said.lines, said.quick, said.note) == (["There are no readings yet."],) * 2 + ("",)
    assert said.figure.draw is None


def test_one_reader_gets_no_interval_and_everyone_left_out_is_counted(study):
    ApiReader(study).begin().read(ONE)
    ApiReader(study).begin().read({}, frames=1)
    exclusions.exclude(ApiReader(study).begin().read(ALL).reading.participant, "A colleague", "test")
    withdraw(ApiReader(study).begin().invitation)
    said = answer(study)
    assert said.lines == [
        "Of 3 readers who started, 1 was analysed and 2 left out: 1 did not finish and 1 was excluded; "
        "another 1 withdrew.",
        "The one reader of the reference group (experience “>1000”) had a sensitivity of 33.3% and a "
        "specificity of 50.0%.",
        "Comparing groups by experience needs readers in two of them.",
    ]
    assert said.quick == said.lines[:2]
    assert said.note == "An interval needs at least 5 readers with a value, and there is only one."


def test_an_empty_reference_group_judges_no_model_and_unknown_cases_get_no_claim(study):
    add_boxes(study)
    add(study, "<200", 5, ONE)
    said = answer(study)
    assert "has nobody to analyse yet; on average, the 5 readers outside it had" in said.lines[1]
    assert said.lines[-1] == "Models are judged once the reference group has readers to analyse."
    add(study, ">1000", 6, ALL)
    said = answer(study)
    assert "sensitivity (33.3% for “<200” against 100.0% for “>1000”)" in said.lines[2]
    assert said.lines[3].endswith("is worse (inferior) on these frames, with no claim about new cases.")
    assert ("nothing is claimed about new cases" in said.note, "they are" in said.note) == (True, False)
    drawn = [[label.get_text() for label in axes.get_yticklabels()] for axes in said.figure.draw().axes]
    assert drawn == 2 * [["<200 (n = 5)", ">1000 (n = 6)", "Detector"]]


def test_tiny_groups_that_are_far_apart_are_not_called_alike_or_different(study):
    add(study, "<200", 2, ONE)
    add(study, ">1000", 2, ALL)
    assert answer(study).lines[2] == (
        "Tests between the groups did not show a difference in sensitivity or specificity, which does not rule "
        "one out."
    )


@pytest.mark.parametrize(("p", "differ"), [(0.06, False), (0.04, True)])
def test_a_difference_is_shown_exactly_where_the_table_of_comparisons_shows_it(p, differ):
    values, members = np.array([50.0, 70.0]), np.eye(2, dtype=bool)
    tested = np.array([p, 0.9])
    first = SimpleNamespace(
        metrics_by_name={"sens": values, "spec": values},
        groups={"a": members[0], "b": members[1]},
        pairs=[
            GroupComparison("experience", "a", "b", np.full(2, -20.0), tested / 3, tested, np.ones(2, bool))
        ],
        facts=SimpleNamespace(noun="frame"),
    )
    said = groups.sentence(SimpleNamespace(first=first, metrics=["sens", "spec"]))
    assert ("the groups differ in sensitivity" in said, "does not rule one out" in said) == (differ, True)


@pytest.mark.parametrize("design", ["single", "crossover"])
def test_without_lesion_free_frames_no_specificity_is_quoted(tmp_path, design):
    study = make_study(tmp_path, {"polyp-one": [LEFT], "polyp-two": [LEFT]}, design=design)
    for condition in study.scored_conditions:
        add_reading(study, "Ana", condition.name, {"polyp-one": [ON_LEFT, NOWHERE]})
    said = answer(study)
    assert "50.0%" in said.lines[1]
    assert ("lack of change in sensitivity does not rule out" in said.lines[2]) == (design == "crossover")
    assert "specificity" not in " ".join(said.lines + said.quick)
    assert "only frames with a lesion, so it cannot measure specificity" in said.note


def test_a_training_gives_its_change_and_says_that_it_had_no_control(tmp_path):
    study = make_study(tmp_path, design="training")
    for name, before in (("A", ONE), ("B", {}), ("C", ONE)):
        add_reading(study, name, "pretest", before)
        add_reading(study, name, "posttest", ALL)
    add_reading(study, "D", "pretest", ALL)
    said = answer(study)
    assert said.lines[0].endswith("3 were analysed and 1 left out: 1 did not finish both conditions.")
    opening = "After the training, the 3 readers' mean sensitivity went from 22.2% to 100.0%"
    assert said.quick[1].startswith(f"{opening} and specificity went from 66.7% to 100.0%")
    assert said.lines[1].startswith(f"{opening} (+77.8 points; 95% interval on these frames 30.0 to 100.0)")
    # The paired t-tests give p = 0.020 and 0.18.
    assert said.lines[2] == (
        "The change in sensitivity is statistically significant for new readers of these frames; the change in "
        "specificity is not statistically significant, which does not rule out a real effect."
    )
    assert (len(said.lines), "Nobody went without the training" in said.note) == (3, True)


def test_a_task_without_points_answers_with_its_ratings_and_diagnoses(study):
    choices = [{"value": value, "label": {"en": value}} for value in ("a", "b")]
    study.conditions.update(takes_points=False, rating="frame", diagnosis_column="kind", diagnoses=choices)
    study.stimuli.update(metadata={"kind": "a"})
    given = zip(PLAN, "aaab", (5.0, 2.0, 3.0, 1.0), strict=True)
    add_reading(study, "Ana", "", {name: {"diagnosis": kind, "rating": sure} for name, kind, sure in given})
    said = answer(study)
    assert said.lines[1].endswith("had an AUC of 0.750 and 75.0% of diagnoses right.")
    assert said.quick[1] == said.lines[1]


@pytest.mark.layers
def test_next_leads_through_the_steps_which_link_to_every_page(study, admin_client):
    path, linked, address = [], set(), [RESULTS]
    while address:
        text = admin_client.get(address[0]).text
        path += re.findall(r'aria-current="step">([^<]+)', text)
        linked |= set(re.findall(rf'href="{RESULTS}(\w+)/"', text))
        address = re.findall(r'href="([^"]+)">Next: ', text)
    assert path == ["Answer", "Who took part", "Findings", "Models", "Write up"]
    assert linked == set(pages_of(Uses.of(study)))


@pytest.mark.layers
def test_the_page_gives_the_latest_means_at_once_and_marks_an_earlier_answer(study, admin_client):
    def shown():
        text = admin_client.get(RESULTS, headers={"Live-Update": "1"}).text
        return [words in text for words in ("The latest numbers", "What the study found", "Earlier: 1")], text

    add(study, ">1000", 1, ALL)
    drain()
    assert shown()[0] == [True, False, False]
    refresh(study)
    assert shown()[0] == [False, True, False]
    add_readers(study, [("later", ">1000", "desktop", ONE)])
    drain()
    parts, text = shown()
    assert (parts, waiting_kinds(study)) == ([True] * 3, [])
    assert text.index("sensitivity of 66.7%") < text.index("sensitivity of 100.0%")
