import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from scoring.errors import InputError
from survey.recruiting.addresses import Person
from survey.recruiting.contact_lists import read_file, read_pasted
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
        '- Row 5: the language "fr" is not offered. Write en or es, leave it empty, '
        "or first tick it under Texts and questions.",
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


def upload(editor, data, **more):
    return editor.post("contacts/", file=SimpleUploadedFile("list.csv", data), **more)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Íñigo Pérez", "mac_roman"),
        ("Íñigo Pérez", "cp1252"),
        ("Łukasz Dvořák", "cp1250"),
        ("Šťastný", "cp1250"),
    ],
)
def test_the_names_of_a_list_that_is_not_unicode_are_shown_and_asked_about(editor, study, name, encoding):
    data = f"Nombre;Correo electrónico\n{name};a@example.org\nPlain;b@example.org".encode(encoding)
    asked = upload(editor, data, pasted="c@example.org")
    assert f"{name} These are right: add 2" in editor.reads(asked)
    assert not study.contacts.exists()
    (right,) = (one for one in asked.context["spellings"] if one.examples == [name])
    editor.post("contacts/", list=asked.context["packed"], encoding=right.encoding)
    assert list(study.contacts.order_by("email").values_list("name", flat=True)) == [name, "Plain", ""]


@pytest.mark.parametrize(
    "data",
    [
        *(
            "email,name\na@example.org,Íñigo".encode(encoding)
            for encoding in ("utf-8", "utf-8-sig", "utf-16")
        ),
        "email,name,notes\na@example.org,Ana,Málaga".encode("mac_roman"),
    ],
)
def test_nothing_is_asked_where_no_name_is_in_doubt(editor, data):
    assert "Added 1 contact" in editor.reads(upload(editor, data))


def test_a_bad_answer_or_a_bad_row_adds_nobody(editor, study):
    data = "email,name\na@example.org,Íñigo\n".encode("cp1252")
    packed = upload(editor, data).context["packed"]
    assert "Which spelling is right?" in editor.reads(editor.post("contacts/", list=packed, encoding="hex"))
    assert "Choose the spreadsheet again" in editor.reads(editor.post("contacts/", list=packed[1:]))
    assert 'Row 3: "none" is not an email' in editor.reads(upload(editor, data + b"none,"))
    assert not study.contacts.exists()
