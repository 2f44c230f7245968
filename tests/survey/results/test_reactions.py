"""Reaction times, false alarms and the paired comparison, on clips whose answers are planned."""

import re

import pytest

from scoring.errors import InputError
from scoring.planning import plan
from survey.results.computing import refresh
from survey.results.exports import paired, reaction_times, sheets
from survey.results.exports.sheets import records
from survey.results.models import Layer
from survey.results.report import reactions
from survey.results.report.paired import page
from survey.results.study_analysis import analyse_study
from tests.support.clip_models import add_clip_model
from tests.support.clips import LOWER, NOWHERE, UPPER, make_clip_study, on
from tests.support.designs import add_reading
from tests.support.protocol import add_readers

pytestmark = pytest.mark.django_db

# Found after 0.2, 0.9 and 1.5 s. The other reader finds one lesion at once, and misses two.
THOROUGH = {"polyp-one": [on(UPPER, 7)], "polyp-two": [on(UPPER, 14), on(LOWER, 25)]}
HASTY = {"polyp-one": [on(UPPER, 5)], "clear-a": [(*NOWHERE, 3), (*NOWHERE, 8), (*NOWHERE, 20)]}
MODEL = {"polyp-one": [on(UPPER, 5)], "polyp-two": [on(UPPER, 6)], "clear-b": [(*NOWHERE, 10)]}


def table(rows, *keys):
    return {tuple(row[key] for key in keys): row for row in records(rows)}


def test_groups_and_a_model_are_compared_with_their_misses(tmp_path, admin_client):
    study = make_clip_study(tmp_path)
    for group, points in ((">1000", THOROUGH), ("<200", HASTY)):
        add_readers(study, [(f"{group} {n}", group, "desktop", points) for n in range(5)])
    add_clip_model(study, "Net", MODEL)
    whole = analyse_study(study)
    rows = table(reaction_times.summaries(whole), "experience", "model", "metric")
    wanted = {
        (">1000", None, "mean_reaction_5s"): 2.6 / 3,
        (">1000", None, "median_reaction"): 0.9,
        (">1000", None, "found_1s"): 200 / 3,
        ("<200", None, "mean_reaction_5s"): 10 / 3,
        ("all", None, "found"): 200 / 3,
        (None, "Net", "median_reaction"): 0.1,
        (">1000", "Net", "mean_reaction_5s"): 2.5 / 3,
    }
    assert {key: rows[key]["estimate"] for key in wanted} == pytest.approx(wanted)
    median = rows["<200", None, "median_reaction"]
    assert (median["estimate"], median["not_reached"]) == (None, "estimate high set_low set_high")
    test = table(sheets.comparisons(whole.first), "metric")["mean_reaction_5s",]
    assert (test["difference"], test["p"]) == pytest.approx((7.4 / 3, 2 / 252))
    alarms = table(sheets.intervals(whole.first), "experience", "model", "metric")[
        "<200", None, "alarms_per_minute"
    ]
    assert alarms["low"] < alarms["set_low"] < alarms["estimate"] == pytest.approx(10)
    assert reactions.blocks(whole)[0].text == (
        "The 10 readers found half of the lesions within 0.90 s of their appearing, and 66.7% in the end. Net found "
        "half of the lesions within 0.10 s of their appearing, and 66.7% in the end, with 5.00 false alarms a minute."
        " By the restricted mean it is 0.83 s later than the group >1000, which holds for new readers of these clips,"
        " but is not shown for new cases."
    )
    assert admin_client.get("/admin/studies/clips/results/reactions/").status_code == 200
    assert admin_client.get("/admin/studies/clips/results/planning/").status_code == 302
    with pytest.raises(InputError, match="No plan is made for a model on clips"):
        plan(whole.first.facts.frame_set, whole.first.panels[">1000"])


@pytest.mark.parametrize(("design", "endpoints"), [("crossover", 3), ("second-look", 2)])
def test_conditions_are_compared_by_lesions_alarms_and_time(tmp_path, design, endpoints):
    study = make_clip_study(tmp_path, design=design, opened=False)
    add_clip_model(study, "Net", MODEL, prompts=True)
    # One alarm stays, one goes, one follows the false prompt, and one comes too long after it.
    aided = THOROUGH | {"clear-a": [(*NOWHERE, 6)], "clear-b": [(*NOWHERE, 14), (*NOWHERE, 28)]}
    for number in range(2):
        first = 1 + number * (design == "crossover")
        add_reading(study, f"r{number}", "unaided", HASTY, round=first)
        add_reading(study, f"r{number}", "aided", aided, round=3 - first)
    whole = analyse_study(study)
    rows = table(paired.conditions(whole), "experience", "metric")
    assert whole.comparison.primary == ["sens", "alarms_per_minute", "mean_reaction_5s"][:endpoints]
    assert rows["all", "alarms_per_minute"]["difference"] == pytest.approx(5)
    assert rows["all", "alarms_per_minute"]["p"] == pytest.approx(rows["all", "fp"]["p"])
    assert rows["all", "mean_reaction_5s"]["difference"] == pytest.approx(-7.4 / 3)
    changes = {tuple(row[1:3]): row[3:] for row in paired.answer_changes(whole) if row[0] == "all"}
    assert changes == {
        ("lesion", True): (2, 0, 2),
        ("lesion", False): (2, 0, 0),
        ("false_alarm", True): (2, 0, 0),
        ("false_alarm", False): (2, 2, 2),
    }
    assert "false alarms a minute rose from 10.00 to 15.00" in page.blocks(whole)[0].text
    summary = refresh(study, layer=Layer.STATISTICS).summary
    assert summary["plan"]["alarms_per_minute"] == "A plan is made only for percentages and areas."
    assert {"reaction_times", "reaction_curves", "fatigue"} <= summary["tables"].keys()
    words = str([summary["pages"][name] for name in ("conditions", "reactions", "timing")])
    assert not re.findall(r".{30}(?<!video )[Ff]rame", words)
    assert ("has just seen the clip" in words) == (design == "second-look")
