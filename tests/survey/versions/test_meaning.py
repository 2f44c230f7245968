import pytest

from survey.studies.meaning import differences, is_spelling, label_fault, placeholder_fault, text_fault


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("Gastroenterolgist", "Gastroenterologist", True),
        ("Yse", "Yes", True),
        ("Si", "Sí", True),
        ("how manyhave you done", "How many have you done?", True),
        ("Fewer than 20", "Fewer than 200", False),
        ("1.5 cm", "15 cm", False),
        ("1 5", "15", False),
        ("<200", ">200", False),
        ("Typical", "Atypical", False),
        ("Hyperplastic", "Hypoplastic", False),
        ("Do you use AI?", "Do you not use AI?", False),
    ],
)
def test_only_slips_of_letters_pass_as_spelling(before, after, expected):
    assert is_spelling(before, after) == expected


@pytest.mark.parametrize(
    ("first", "after", "others", "is_refused"),
    [
        ("Adenma", "Adenoma", ["Non-adenoma"], False),
        ("Stronlgy disagree", "Strongly disagree", ["Strongly agree", "Disagree"], False),
        ("On", "No", ["Yes"], False),
        ("Type 2a", "Type 2A", ["Type 2B", "Type 1"], False),
        ("Strongly agree", "Strongly disagree.", ["Strongly disagree"], True),
        ("Type 1", "Type 2", ["Type 2"], True),
        ("Yes", "No", ["No"], True),
        ("Nurse", "Surgeon", ["Trainee"], True),
    ],
)
def test_a_label_stays_nearer_to_itself_than_to_any_other(first, after, others, is_refused):
    assert bool(label_fault(first, after, others)) == is_refused


@pytest.mark.parametrize(
    ("after", "named"),
    [
        ("Mark all {targets} in {seconds} s, with {points} marks", ""),
        ("Mark each {target} in 20 s, with {points} marks", "{seconds}"),
        ("Mark each {target} in {points} s, with {seconds} marks", "{points}"),
        ("Mark each ulcer in {seconds} s, with {points} marks", "{target}"),
        ("Mark each {targt} in {seconds} s, with {points} marks", "{targt}"),
    ],
)
def test_placeholders_keep_their_places(after, named):
    fault = placeholder_fault("Mark each {target} in {seconds} s, with {points} marks", after)
    assert named in fault if named else not fault


def test_a_misspelt_placeholder_can_be_corrected():
    assert not placeholder_fault("Within {secnds} s", "Within {seconds} s")


def test_another_question_is_no_correction():
    assert text_fault("How many colonoscopies have you performed?", "Do you like your job?")
    assert not text_fault(
        "How many colonoscopies have you performed?", "How many colonoscopies have you done?"
    )


def test_the_differences_give_back_both_texts():
    before, after = "Teh <b>\n\nfirst، نص 1.", "The <b>\nfirst، نصوص 1"
    runs = list(differences(before, after))
    assert "".join(kept + deleted for kept, deleted, _ in runs) == before
    assert "".join(kept + inserted for kept, _, inserted in runs) == after
    assert runs[0] == ("", "Teh", "The")
