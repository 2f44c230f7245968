"""Which of a contact list's other columns can be kept."""

import pytest

from survey.recruiting.columns import columns_of
from survey.recruiting.contact_lists import read_file
from survey.studies.fields import choice
from survey.studies.models import Question

NAMES = ["Uno Alfa", "Dos Alfa", "Tres Beta", "Cuatro Beta", "Cinco Gamma", "Seis Gamma"]


def column(heading, values, known=()):
    values = values.split("|")
    rows = [f"r{n}@example.org;{name};{values[n % len(values)]}" for n, name in enumerate(NAMES)]
    people = read_file("\n".join([f"email;name;{heading}", *rows]).encode(), "list.csv")
    (found,) = columns_of(people, known)
    return found


@pytest.mark.parametrize(
    ("heading", "values", "reason"),
    [
        ("Teléfono", "1|2", "phone number"),
        ("Hospital address", "North|South", "an address"),
        ("Supervisor name", "Siete|Ocho", "is a name"),
        ("StaffID", "1|2", "identifies"),
        ("Team", "Dr. Siete|Prof Ocho", "holds names"),
        ("Team", "North|North|North|North|alfa, uno", "holds names"),
        ("Family", "Alfa|Alfa|Beta|Beta|Gamma|Gamma", "holds names"),
        ("Centre", "North|North|North|office@example.org", "email"),
        ("Centre", "North|office [at] example.org", "email"),
        ("Desk", "+34 600 00 00 00", "phone numbers"),
        ("Place", "12 High Street|Calle Mayor 5", "street addresses"),
        ("Centre", "A1|A2|A3|A4|A5|A6", "value of their own"),
        ("Code", "A1|A2||||", "value of their own"),
        ("Notes", "word " * 30, "over 100"),
        ("Notes", "| |N/A", "empty"),
    ],
)
def test_a_column_that_names_or_finds_a_person_is_refused_and_emptied(heading, values, reason):
    found = column(heading, values)
    assert reason in found.fault
    assert not found.values


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("Hospital name", "Hospital 12 de Octubre|Hospital Dr. Peset"),
        ("Site ID", "101|102"),
        ("Country", "NA|ES"),
        ("Title", "Dr|Prof. Dr."),
        ("Volume", "200-1000|1000-2000"),
        ("المركز", "القاهرة|دبي"),
    ],
)
def test_a_group_can_be_kept(heading, values):
    assert column(heading, values).counts == dict.fromkeys(values.split("|"), 3)


def test_spellings_of_one_value_are_one_and_the_fields_own_wins():
    written = "LA PAZ|La\xa0Paz| la  paz.|Lyon\u200b|lyon|"
    assert column("Centre", written).counts == {"La Paz": 3, "Lyon": 2}
    known = Question(key="centre", name="Centre", choices=[choice("LYON")])
    assert column(" CENTRE:", written, [known]).counts == {"La Paz": 3, "LYON": 2}


def test_an_address_with_two_values_is_not_guessed_at():
    people = read_file(b"email,centre\na@example.org,X\nb@example.org,X\nA@example.org,Y", "list.csv")
    assert columns_of(people, [])[0].fault == 'one address is listed with both "X" and "Y"'
