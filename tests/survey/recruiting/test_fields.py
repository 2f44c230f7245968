"""Fields, from a contact list, a link or an import to the results."""

import pytest
from django.apps import apps
from django.core import signing
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from scoring.errors import InputError
from survey.imports.readings_file import import_readings, read_readings
from survey.readings import field_editing, link_fields
from survey.readings.models import Block, Participant
from survey.results.exports.catalogue import exports_of
from survey.results.exports.sheets import records
from survey.results.exports.writers import write_csv
from survey.results.report import fields as field_tables
from survey.results.study_analysis import analyse_study
from survey.studies import questions
from survey.studies.copying import copy_study
from tests.support.bodies import start_body
from tests.support.protocol import ApiReader
from tests.support.studies import make_study

LIST = """email,name,Centre,Grade,Phone
a@example.org,Uno,Málaga,Trainee,600111222
b@example.org,Dos,MÁLAGA ,Trainee,600111333
c@example.org,Tres,Lyon,Senior,600111444
d@example.org,Cuatro,,Senior,
"""
HIT = {"polyp-one": [(160, 180)]}


@pytest.fixture
def centre(study):
    return field_editing.add(study, "Centre", ["Málaga", "Lyon"], "test")


def stored():
    return str([list(model._base_manager.values()) for model in apps.get_models()])


def upload(editor, text=LIST, encoding="utf-8", /, **more):
    return editor.post("contacts/", file=SimpleUploadedFile("list.csv", text.encode(encoding)), **more)


def keep_centre(editor, text=LIST):
    return editor.reads(editor.post("contacts/", checked=upload(editor, text).context["packed"], keep="0"))


def start(link, query="", **answers):
    body = start_body() | {"query": query}
    body["answers"] |= answers
    link.study.refresh_from_db()
    return (
        Client()
        .post(f"{link.get_absolute_url()}start?version={link.study.version}", body, "application/json")
        .json()
    )


def centre_of(link, query="", **answers):
    assert start(link, query, **answers)["receipt"] == "start"
    return Participant.objects.latest("id").answers.get("centre")


def link_of(study, letter):
    return study.contacts.get(email=f"{letter}@example.org").invitation


def test_only_ticked_columns_are_ever_stored(editor, study):
    asked = upload(editor)
    assert "Centre Lyon (1) · Málaga (2) · empty for 1" in editor.reads(asked)
    assert "Phone : it is an address, a phone number" in editor.reads(asked)
    assert "600111" not in str(signing.loads(asked.context["packed"], salt="recruiting.list.checked"))
    assert not any(word in stored() for word in ("example.org", "Trainee", "Lyon"))

    assert "Kept as fields: Centre. Dropped, and not stored: Grade, Phone." in keep_centre(editor)
    assert not any(word in stored() for word in ("Trainee", "600111"))
    assert [link_of(study, one).field_values.get("centre") for one in "abcd"] == [
        "Málaga",
        "Málaga",
        "Lyon",
        None,
    ]


def test_a_list_with_nothing_to_keep_takes_no_extra_step(editor):
    said = editor.reads(upload(editor, "email,Staff ID\na@example.org,7"))
    assert "Added 1 contact" in said
    assert "Dropped, and not stored: Staff ID (it identifies a person)." in said


def test_a_values_accents_are_not_guessed(editor):
    asked = upload(editor, LIST, "mac_roman")
    assert ["Málaga"] in [one.examples for one in asked.context["spellings"]]
    chosen = editor.post("contacts/", list=asked.context["packed"], encoding="mac_roman")
    assert "Málaga (2)" in editor.reads(chosen)


def test_a_contacts_value_is_fixed_at_consent_and_goes_with_a_withdrawal(editor, study):
    keep_centre(editor)
    first, third = link_of(study, "a"), link_of(study, "c")
    assert centre_of(first, "?centre=Lyon", centre="Lyon") == "Málaga"
    moved = "email,centre\na@example.org,Lyon\nb@example.org,Lyon"
    assert "Not changed for 1 reader who had already started" in keep_centre(editor, moved)
    assert study.participants.get().answers == {"experience": ">1000", "centre": "Málaga"}
    assert link_of(study, "b").field_values == {"centre": "Lyon"}

    ApiReader(study, first).client.post(f"{first.get_absolute_url()}withdraw", {"sure": "yes"})
    keep_centre(editor, moved)
    assert link_of(study, "a").field_values == {}
    editor.post("contacts/erase/")
    assert centre_of(third) == "Lyon"


def test_an_address_gives_only_listed_values_and_only_names_are_noted(editor, study, centre):
    link = study.channels.create(name="Any")
    assert centre_of(link, "?lang=es&Centre=+m%C3%81laga&utm_source=zebra&zebra%40example.org=1") == "Málaga"
    assert centre_of(link, "?centre=zebra%40example.org") is centre_of(link) is None
    assert "zebra" not in stored()
    said = editor.reads("fields/")
    assert "Some readers have no Centre" in said
    assert "also held utm_source , names that are not shown" in said
    assert start(link, "?centre=lyon&x=1")["nextReader"] == f"{link.get_absolute_url()}?centre=Lyon"
    centre_of(link, "&".join(f"p{n}=1" for n in range(99)))
    assert study.dropped_parameters.count() == link_fields.MAX_DROPPED
    assert "also held" not in editor.reads(editor.post("fields/dismiss/"))


def test_each_value_can_have_an_open_link_that_fixes_it(editor, study, centre):
    for _ in range(2):
        editor.post(f"fields/{centre.id}/links/")
    lyon, _ = study.channels.order_by("name")
    assert centre_of(lyon, "?centre=Málaga") == "Lyon"
    assert "have changed" in editor.reads(editor.post(f"open/{lyon.id}/fields/", field_centre="Oslo"))
    editor.post(f"open/{lyon.id}/fields/", field_centre="")
    assert centre_of(lyon) is None


def test_readers_are_told_of_a_field_that_is_added_to_an_open_study(client, study):
    link, told = study.channels.create(name="Any"), "which we store with your answers: Centre."
    start(link)
    assert told not in client.get(link.get_absolute_url()).text
    field_editing.add(study, "Centre", ["Lyon"], "test")
    start(link)
    page = client.get(link.get_absolute_url()).text
    assert told in page
    assert page == client.get(f"{link.get_absolute_url()}?centre=Lyon").text
    assert "Lyon" not in page
    assert [told in one.consent for one in study.participants.order_by("id")] == [False, True]


def test_a_field_is_named_in_the_readers_language(client, editor, study, centre):
    address = study.channels.create(name="Any").get_absolute_url()
    assert "respuestas: Centre." in client.get(f"{address}?lang=es").text
    editor.post(f"fields/{centre.id}/translate/", language="es", name="centro")
    assert "respuestas: Centro." in client.get(f"{address}?lang=es").text
    assert "answers: Centre." in client.get(address).text
    with pytest.raises(InputError, match="one of the study's languages"):
        field_editing.translate(centre, "fr", "Centre", "test")


def test_a_field_groups_quotas_and_allocation_also_once_it_is_respelt(db, tmp_path):
    study = make_study(tmp_path, design="crossover")
    centre = field_editing.add(study, "Centre", ["Lyon", "Lion", "Oslo"], "test")
    questions.set_grouping(study, "centre", "Lion", "test")
    link = study.channels.create(name="Any")
    for value in ("Lion", "Oslo"):
        centre_of(link, f"?centre={value}")
    study.quotas = {"Lion": 0, "Oslo": 5}
    study.save()
    assert start(link, "?centre=Lion")["refused"] == "full"

    assert field_editing.rename(centre, "Lion", "lyon", "test") == 'Centre: "Lion" was merged into "Lyon".'
    study.refresh_from_db()
    assert (study.grouping.values, study.reference_group) == (["Lyon", "Oslo"], "Lyon")
    assert study.quotas == {"Lyon": 0, "Oslo": 5}
    assert set(Block.objects.values_list("group", flat=True)) == {"Lyon", "Oslo"}
    assert [one.group(study) for one in study.participants.order_by("id")] == ["Lyon", "Oslo"]
    with pytest.raises(InputError, match="groups the results"):
        field_editing.delete(centre, "test")


def test_a_field_is_no_question_and_is_erased_whole(editor, study):
    keep_centre(editor)
    centre_of(link_of(study, "c"))
    field, copy = study.questions.get(key="centre"), copy_study(study, "test")
    twin = copy.questions.get(key="centre")
    assert twin.values == ["Lyon", "Málaga"]
    assert editor.client.get(f"/admin/studies/{copy.slug}/design/questions/{twin.id}/").status_code == 404
    assert "holds email" in editor.reads(editor.post(f"fields/{field.id}/rename/", old="Lyon", new="a@b.org"))
    assert "is a name" in editor.reads(editor.post("fields/", name="Surname", values="Uno"))
    twin.delete()
    editor.post(f"fields/{field.id}/delete/")
    assert "Lyon" not in stored()
    assert field_editing.add(study, "experience", ["Some"], "test").name == "Experience (link)"


def test_results_split_by_a_field_and_an_export_imports_again(study, centre, tmp_path):
    for value, plan in (("Lyon", HIT), ("Lyon", {"clear-a": [(9, 9)]}), ("Málaga", HIT), (None, HIT)):
        link = study.invitations.create(field_values={"centre": value} if value else {})
        ApiReader(study, link).begin().read(plan)
    analysis = analyse_study(study)
    tables = {name: records(export.rows(analysis)) for name, export in exports_of(analysis.uses).items()}
    assert [row["field_centre"] for row in tables["readers"]] == ["Lyon", "Lyon", "Málaga", None]
    means = [("Málaga", 1, 1), ("Lyon", 2, 0.5), ("Not given", 1, 1)]
    assert [(row["value"], row["n"], row["tp"]) for row in tables["fields"]] == means
    assert [(row[0], row[1], row[3].value) for row in field_tables.blocks(analysis.first)[-1].rows] == means

    write_csv(path := tmp_path / "readings.csv", exports_of(analysis.uses)["readings"].rows(analysis))
    copy = copy_study(study, "test")

    def take(replacing=False):
        import_readings(copy, read_readings(copy, path), [], path.name, replacing, "test")
        return [one.answers.get("centre") for one in copy.participants.order_by("id")]

    assert take() == take() == ["Lyon", "Lyon", "Málaga", None]
    path.write_bytes(path.read_bytes().replace("Málaga".encode(), b"LYON").replace(b"field_c", b"Field C"))
    with pytest.raises(InputError, match="both Málaga and Lyon"):
        take()
    assert take(replacing=True) == ["Lyon", "Lyon", "Lyon", None]
    path.write_bytes(path.read_bytes().replace(b"LYON", b"Oslo"))
    with pytest.raises(InputError, match="Use one of: Málaga, Lyon"):
        take()
