import pytest

from scoring.errors import InputError
from survey.recruiting.addresses import Person
from survey.recruiting.lists import read_file, read_pasted
from survey.results.exports.writers import write_workbook

BOTH = [Person("a@example.org", "Muñoz Uno", "es"), Person("b@example.org")]


@pytest.mark.parametrize(
    "data",
    [
        "email,name,language\na@example.org,Muñoz Uno,es\nb@example.org,,\n".encode(),
        "Lista\n\nNombre;Apellidos;Correo electrónico;Idioma\nMuñoz;Uno; A@Example.org ;Español\n"
        ";;b@example.org;\n".encode("cp1252"),
        "First Name\tLast Name\tE-mail Address\tLocale\tPhone\nMuñoz\tUno\tmailto:a@example.org\tes-MX\t1\n"
        "\t\tb@example.org\t\t2\n".encode("utf-16"),
        "Name,Surname,Mail,Lang\nMuñoz Uno,Uno,a@example.org,Spanish\n,,b@example.org\n".encode(),
        "Muñoz Uno,a@example.org,es\n,b@example.org,\n".encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert read_file(data, "list.csv") == BOTH


def test_a_workbook_is_read_from_the_sheet_with_the_addresses(tmp_path):
    rows = [["Email", "Full name", "Language"], ["a@example.org", "Muñoz Uno", "ES"], ["b@example.org"]]
    write_workbook(tmp_path / "list.xlsx", {"Notes": [["Nothing here"]], "People": rows})
    assert read_file((tmp_path / "list.xlsx").read_bytes(), "list.xlsx") == BOTH


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("a@example.org\r\n\r\nb@example.org", ""),
        ("a@example.org, b@example.org;", ""),
        ("a@example.org\u00a0 b@example.org\u200b", ""),
        ("One, Reader <a@example.org>; b@example.org", "One, Reader"),
        ('"One; Reader" <a@example.org>, <b@example.org>', "One; Reader"),
        ("Reader One\ta@example.org\n\tb@example.org", "Reader One"),
        ("name,email\nReader One,a@example.org\n,b@example.org", "Reader One"),
    ],
)
def test_pasted_addresses(text, name):
    assert read_pasted(text) == [Person("a@example.org", name), Person("b@example.org")]


@pytest.mark.parametrize(
    "line",
    ["first last@example.org", "a.example.org, b@example.org", "a@localhost", "ñ@example.org", "a@b,org"],
)
def test_a_slip_is_never_taken_for_another_address(line):
    with pytest.raises(InputError, match=r"Line 2: .* is not an email address"):
        read_pasted(f"fine@example.org\n{line}")


def test_every_bad_row_is_named():
    data = b"email,name,language\na@example.org,,\nnone,,\n,Two,\nc@example.org,,fr\nd@example.org e@example.org,,"
    with pytest.raises(InputError) as refusal:
        read_file(data, "list.csv")
    assert str(refusal.value).splitlines() == [
        "list.csv needs correcting, so nobody was added.",
        '- Row 3: "none" is not an email address.',
        "- Row 4: there is no email address.",
        '- Row 5: the language "fr" is not offered. Write en or es, or leave it empty.',
        '- Row 6: "d@example.org e@example.org" is more than one address. Give each its own row.',
    ]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"email,correo\na@example.org,b@example.org", 'has both "email" and "correo"'),
        (b"who,where\nOne,a@example.org", 'call the addresses "email"'),
        (b"One,Hospital,a@example.org", "not clear what each cell is"),
        (b"email,name\n", "has no addresses"),
        (b"email\n" + b"x\n" * 20_001, "more than 20,000"),
    ],
    ids=range(5),
)
def test_an_unclear_list_is_refused(data, words):
    with pytest.raises(InputError, match=words):
        read_file(data, "list.csv")
