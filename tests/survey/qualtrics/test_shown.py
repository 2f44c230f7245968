"""Which frames a reader saw, and in what order."""

import pytest

from scoring.errors import InputError
from tests.survey.qualtrics.surveys import ANA, BEN, FRAMES, RIGHT, response, stored, table, timer, write_qsf


def frames(study, reader):
    return [name for name, *_ in stored(study)[reader][2]]


@pytest.mark.parametrize("side", ["before", "after"])
def test_timers_are_found_on_either_side_among_other_pages_timers(study, run, side):
    other = {f"{page}_{part}": 1 for page in ("Intro", "End") for part in ("Page Submit", "Click Count")}
    before, after = (timer("Intro", 90), []) if side == "after" else ([], timer("End", 91))
    run(table([ANA | other, BEN | {"Intro_Page Submit": 1}], side, before, after))
    assert stored(study) == RIGHT


def test_without_timers_the_researcher_must_say_that_all_were_shown(study, run):
    rows = table([ANA, BEN, response("R_screened_out", [])], timers=None)
    with pytest.raises(InputError, match=r"no timer beside Q3, Q4, Q5, Q6.*--all-shown"):
        run(rows)
    assert "reached no frame (1)" in run(rows, "--all-shown")
    assert frames(study, "R_ana") == list(FRAMES.values())
    assert stored(study)["R_ben"][2] == [("clear-b", None, [[21, 41]])]


def test_a_frame_without_a_timer_does_not_borrow_its_neighbour_s(study, run):
    rows = table([ANA, BEN])
    kept = [at for at, tag in enumerate(rows[0]) if not tag.startswith("TQ5")]
    with pytest.raises(InputError, match="no timer beside Q5, so"):
        run([[row[at] for at in kept] for row in rows])


def test_seen_but_unanswered_is_no_click(study, run):
    run(table([ANA | {"Q3_1_x": -99, "Q3_1_y": -99, "Q1": -99}]))
    assert stored(study)["R_ana"] == ("Not given", *RIGHT["R_ana"][1:])


def split(name, *items):
    return [(f"{name}_DO_{item}", "Order", {"ImportId": f"{name}_DO", "choiceId": item}) for item in items]


@pytest.mark.parametrize(
    ("columns", "values"),
    [
        (split("BL_a", "Q3", "Q4", "T4", "Q5", "Q6"), [5, 2, 3, 4, 1]),
        ([("Block_DO", "Order", {"ImportId": "BL_a_DO"})], ["Q6|Q4|T4|Q5|Q3"]),
        (split("FL_2", "FL_3", "FL_4", "FL_5", "FL_6"), [4, 2, 3, 1]),
        ([("FL_2_DO", "Order", {"ImportId": "FL_2_DO"})], ["Block6|Block4|Block5|Block3"]),
    ],
)
def test_display_order(study, run, tmp_path, columns, values):
    cells = {tag: value for (tag, *_), value in zip(columns, values, strict=True)}
    run(table([ANA | cells], after=columns), "--qsf", write_qsf(tmp_path / "s.qsf"))
    assert frames(study, "R_ana") == ["polyp-two", "clear-b", "polyp-one", "clear-a"]


def test_a_frame_that_the_randomiser_skipped_is_not_assumed_seen(study, run):
    order = [("Block_DO", "Order", {"ImportId": "BL_a_DO"})]
    rows = [ANA | {"Block_DO": "Q6|Q5|Q3"}, ANA | {"ResponseId": "R_all", "Block_DO": "Q3|Q4|Q5|Q6"}]
    run(table(rows, timers=None, after=order), "--all-shown")
    assert frames(study, "R_ana") == ["polyp-two", "polyp-one", "clear-a"]
