"""What a reader's own result says, for planned answers."""

from survey.feedback import computing
from survey.readings.withdrawal import withdraw
from survey.studies.lifecycle import open_study
from tests.support.answers import ON_LEFT, ON_RIGHT, WIDE, diagnosis_study
from tests.support.designs import add_reading
from tests.support.prompts import add_prompts
from tests.support.protocol import ApiReader, add_readers
from tests.support.studies import LEFT, PLAN, make_study

ONE = {"polyp-one": [ON_LEFT]}
ALL = ONE | {"polyp-two": [ON_LEFT, ON_RIGHT]}


def test_the_papers_study_gives_scores_large_groups_and_misses(study, results, admin_client):
    study.removes_outliers = False
    study.save()
    reader = ApiReader(study).begin().read({"polyp-one": [WIDE], "polyp-two": [ON_LEFT], "clear-a": [WIDE]})
    leaver, novice = ApiReader(study).begin().read(ALL), ApiReader(study).begin("<200").read(ALL)
    add_readers(study, [(f"expert {n}", ">1000", "desktop", ALL if n else ONE) for n in range(3)])
    preview = f"/admin/studies/small/readings/{reader.reading.id}/result/"
    assert "working it out" in results.words(admin_client.get(preview))
    results.work()
    assert "1 of 3" in results.words(admin_client.get(preview))

    results.release(study)
    text = results.of(reader)
    for said in (
        # The five experts found 1, 3, 1, 3 and 3 of 3.
        "Finding the polyps 1 of 3 You 33% Readers' averages, by their answer to “How many",
        "More than 1,000 your group 73% Avoiding",
        "1 of 2 You 50% More than 1,000 your group 90% Groups of fewer than 5",
        "What you missed 2",
        "Marked elsewhere 80% of readers got this right Found 1 of 2 60% of readers got this right",
        "Images with a false alarm 1 Marked where there is none 80%",
        "Withdraw and erase my answers",
    ):
        assert said in text
    assert "Fewer than 200" not in text + results.of(novice)
    assert "All readers" not in text
    assert "You made no mistake" in results.of(novice)
    assert "Detección de pólipos 1 de 3 Usted 33 %" in results.of(reader, "?lang=es")
    page = reader.get("result").text
    assert 'cx="20" cy="20"' in page
    assert "192,216" in page
    assert not any(word in page for word in ("polyp-one", "expert 1", leaver.reading.participant.name))

    leaver.client.post(f"{leaver.link}withdraw", {"sure": "yes"})
    assert leaver.get("result").url == leaver.link
    assert reader.get("result")["Refresh"]
    assert "73%" not in results.of(reader)
    results.work()
    assert "You 33% All readers 73% Avoiding" in results.of(reader)
    novice.client.post(f"{novice.link}withdraw", {"sure": "yes"})
    results.work()
    text = results.of(reader)
    assert "Too few people finished" in text
    assert "of readers" not in text


def test_a_reader_is_not_compared_with_simulated_ones(study, results):
    reader = ApiReader(study).begin().read(ALL)
    add_readers(study, [(f"simulated {n}", ">1000", "desktop", ALL) for n in range(5)])
    study.participants.filter(source="imported").update(source="simulated")
    results.release(study)
    assert "Too few people finished" in results.of(reader)


def test_two_conditions_show_the_change_among_those_who_did_both(tmp_path, results):
    study = make_study(tmp_path, design="crossover", opened=False)
    add_prompts(study)
    open_study(study)
    plans = {"unaided": ONE, "aided": ALL | {"clear-a": [WIDE]}}
    both = ApiReader(study).begin().read(**plans).wait_out().read(**plans)
    dropout = ApiReader(study).begin().read({"polyp-two": [ON_LEFT, ON_RIGHT]})
    for n in range(4):
        add_reading(study, f"expert {n}", "unaided", ONE)
        add_reading(study, f"expert {n}", "aided", ONE)
    results.release(study)
    text = results.of(both)
    group = "your group change +14 Without AI 33% With AI 47%"
    for said in (
        "Without AI 1 of 3 With AI 3 of 3 You change +67 Without AI 33% With AI 100%",
        group,
        "You change −50 Without AI 100% With AI 50%",
        "Without AI: Found 0 of 2 0% of readers got this right With AI: Found 2 of 2 20% of readers",
    ):
        assert said in text
    text = results.of(dropout)
    assert group in text
    assert text.count("2 of 3") == text.count("Missed") == 1


def test_training_compares_the_two_tests_and_leaves_the_teaching_out(tmp_path, results):
    study = make_study(
        tmp_path, PLAN | {"lesson": [LEFT]}, design="training", opened=False, independent_frames=True
    )
    study.stimuli.filter(name="lesson").update(role="teaching", case="another")
    open_study(study)
    reader = ApiReader(study).begin().read(pretest=ONE, posttest=ALL)
    results.release(study)
    assert "Before teaching 1 of 3 After teaching 3 of 3 You change +67" in results.of(reader)
    assert results.truth(reader)[0] == {"polyp-two"}


def test_someone_who_withdraws_while_it_is_computed_is_in_no_mean(study, results, monkeypatch):
    def compute_then_withdraw(*given):
        rows = everyone(*given)
        withdraw(leaver.invitation)
        return rows

    reader, leaver = (ApiReader(study).begin().read(ONE) for _ in range(2))
    add_readers(study, [(f"expert {n}", ">1000", "desktop", ONE) for n in range(3)])
    everyone = computing._everyone
    monkeypatch.setattr(computing, "_everyone", compute_then_withdraw)
    monkeypatch.setattr(computing, "at_low_priority", lambda work, *given: work(*given))
    results.release(study)
    assert "Too few people finished" in results.of(reader)


def test_diagnoses_are_given_in_the_readers_words(tmp_path, results):
    study = diagnosis_study(tmp_path, "aahs")
    study.stimuli.update(reference=None)
    plan = {"f01": {"diagnosis": "serrated"}, "f02": {"diagnosis": None}, "f03": {"diagnosis": "serrated"}}
    reader = ApiReader(study).begin().read(plan)
    results.release(study)
    text = results.of(reader)
    assert "Right diagnoses 2 of 4" in text
    assert "Right answer: Adenoma You said: Serrated Right answer: Hyperplastic No answer in time" in text
    assert "Finding" not in text


def test_frame_ratings_give_the_area_and_the_frames_rated_the_wrong_way(study, results):
    study.conditions.update(takes_points=False, rating="frame")
    ratings = {"polyp-one": 5, "polyp-two": 2, "clear-a": 4, "clear-b": 1}
    reader = ApiReader(study).begin().read({name: {"rating": value} for name, value in ratings.items()})
    results.release(study)
    text = results.of(reader)
    assert "is perfect. 0.75" in text
    assert "You rated it 2 of 5 Images without polyps that you rated high 1 You rated it 4 of 5" in text
    assert "0,75" in results.of(reader, "?lang=es")


def test_a_second_look_shows_both_answers_with_the_marks_that_were_kept(tmp_path, results):
    study = make_study(tmp_path, design="second-look")
    add_prompts(study)
    reader = ApiReader(study).begin().read(unaided={"polyp-two": [ON_LEFT]}, aided=ONE)
    results.release(study)
    text = results.of(reader)
    assert "Without AI 1 of 3 With AI 2 of 3" in text
    assert "Without AI: Missed With AI: Found" in text
    assert "Without AI: Found 1 of 2 With AI: Found 1 of 2" in text
    assert reader.get("result").text.count("<circle") == 3
