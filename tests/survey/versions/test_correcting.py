import pyreadstat
import pytest

from scoring.errors import InputError
from survey.readings import field_editing
from survey.results.computing import refresh
from survey.studies import stored_files
from survey.studies.copying import copy_study
from survey.studies.texts import offered_languages, page_texts
from tests.support.logos import logo_file
from tests.support.manuscripts import read_manuscript
from tests.support.pages import Page
from tests.support.protocol import ApiReader, add_readers
from tests.support.studies import read_csv

DESIGN = "/admin/studies/small/design/"
PROMPT, LOW, HIGH = "question:experience:en", "choices:experience:1:en", "choices:experience:3:en"


def review(client, edits, page="correct/"):
    return client.post(DESIGN + page, edits)


def save(client, reviewed, **more):
    form = Page(DESIGN, reviewed.text).forms[-1]
    return client.post(form.action, form.values | {"reason": "A typo", **more}, follow=True)


def test_a_correction_is_shown_then_saved_once_and_logged(people, study):
    untouched = Page(DESIGN, people.editor.get(DESIGN + "correct/").text).forms[-1].values
    assert not any("target" in name for name in untouched)
    assert "Nothing has changed yet" in review(people.editor, untouched).text
    reviewed = review(people.editor, untouched | {HIGH: "More then 1,000"})
    assert "More <del>than</del><ins>then</ins> 1,000" in reviewed.text
    assert "This field is required" in save(people.editor, reviewed, reason="").text
    assert save(people.analyst, reviewed).status_code == 403
    assert study.lock().version == 1
    assert "Saved as version 2" in save(people.editor, reviewed).text
    assert "sent that already" in save(people.editor, reviewed).text
    study.refresh_from_db()
    assert (study.version, study.texts, study.grouping.values) == (2, {}, ["<200", "200-1000", ">1000"])
    assert "More then 1,000" in ApiReader(study).get("").text
    assert study.audit.filter(action="Made version 2 (Experience: Choice 3): A typo", actor="editor")
    assert "<ins>then</ins>" in people.analyst.get(DESIGN + "versions/").text


def test_more_than_spelling_needs_the_researchers_word(people, study):
    reviewed = review(people.editor, {LOW: "Fewer than 20"})
    assert "If answers could differ" in save(people.editor, reviewed).text
    assert "More than spelling" in save(people.editor, reviewed, same_meaning="on").text
    assert study.lock().version == 2


@pytest.mark.parametrize(
    ("edits", "why"),
    [
        ({LOW: "More than 1,000", HIGH: "Fewer than 200"}, "closer to another choice"),
        ({PROMPT: ""}, "cannot remove this"),
        ({"text:instructions:en": "Mark each {target} within 30 seconds."}, "Keep {seconds}"),
    ],
)
def test_what_changes_the_measurement_is_refused(people, edits, why):
    reply = review(people.editor, edits)
    assert why in reply.text
    assert "proposal" not in reply.text


def test_small_steps_do_not_add_up_to_another_choice(study, correct):
    study.questions.update(choices=[{"value": one, "label": {"en": one}} for one in ("Nurse", "Trainee")])
    assert "Nurse" in study.grouping.values
    correct(study, "choices:experience:1", "Nurse", "Surse")
    assert study.corrections.get().changes[0]["value"] == "Nurse"
    correct(study, "choices:experience:1", "Surse", "Surge")
    with pytest.raises(InputError, match='another choice than "Nurse"'):
        correct(study, "choices:experience:1", "Surge", "Surgeon")


@pytest.mark.figures
def test_results_show_a_corrected_label_and_data_files_keep_its_value(people, study, correct, tmp_path):
    choices = [{"value": one, "label": {"en": one, "es": one}} for one in ("Nrse", "Trainee")]
    study.questions.update(choices=choices)
    study.reference_group = "Nrse"
    study.save()
    marks = {"polyp-one": [(160, 180)]}
    add_readers(study, [(f"r{n}", one["value"], "desktop", marks) for n, one in enumerate(choices * 2)])
    correct(study, "choices:experience:1", "Nrse", "Nurce")
    correct(study, "choices:experience:1", "Nurce", "Nurse")
    correct(study, "choices:experience:2", "Trainee", "Trainée", "es")
    (folder := tmp_path / "results").mkdir()
    refresh(study, folder)

    pages = ("readings/", f"readings/{study.readings.earliest('id').id}/", "results/")
    for text in (
        read_manuscript(folder).text,
        (folder / "report.html").read_text("utf-8"),
        *(people.editor.get(f"/admin/studies/small/{page}", follow=True).text for page in pages),
    ):
        assert ("Nurse" in text, "Nrse" in text) == (True, False)
    labels = pyreadstat.read_sav(folder / "readers.sav")[1].variable_value_labels
    assert [labels[name][1] for name in ("experience", "q_experience")] == ["Nurse", "Nurse"]
    for name in ("groups", "readers", "readings", "intervals"):
        assert {row["experience"] for row in read_csv(folder / f"{name}.csv")} == {"Nrse", "Trainee"}
    assert copy_study(study, "test").grouping.names == {"Nrse": "Nurse", "Trainee": "Trainee"}


def test_two_editors_lose_nothing_of_each_others(people, study):
    first = review(people.editor, {HIGH: "More then 1,000"})
    same, other = (
        review(people.owner, edits) for edits in ({HIGH: "More than 1,000."}, {LOW: "Fewer then 200"})
    )
    save(people.editor, first)
    assert "corrected meanwhile: Experience: Choice 3" in save(people.owner, same).text
    assert "Saved as version 3" in save(people.owner, other).text
    labels = [one["label"]["en"] for one in study.grouping.choices]
    assert labels == ["Fewer then 200", "200 to 1,000", "More then 1,000"]


def test_correcting_one_language_leaves_the_others_as_they_were(study, correct):
    offered, spanish = offered_languages(study), page_texts(study, "es")["study"]
    correct(study, "text:consent", "this information", "the information")
    correct(study, "text:title", "localisation", "localization")
    assert study.title == "Polyp localization study"
    assert "es" in offered
    assert (offered_languages(study), page_texts(study, "es")["study"]) == (offered, spanish)


def test_an_earlier_logo_stays_for_the_history(people, study):
    for ink in ("navy", "red"):
        save(people.editor, review(people.editor, {"logo": logo_file(ink), "institution": ink}, "branding/"))
    history = save(people.editor, review(people.editor, {"remove": "on"}, "branding/")).text
    study.refresh_from_db()
    assert (study.version, study.institution, study.logo.name) == (4, "red", "")
    files = {one.logo_before.name for one in study.corrections.all()} - {""}
    assert len(files & stored_files.owned_files()) == 2
    assert all(
        f'src="/{name}"' in history and people.editor.get(f"/{name}").status_code == 200 for name in files
    )


def test_a_field_that_changes_the_information_makes_a_version(study):
    field_editing.add(study, "Centre", ["North"], "test")
    field_editing.add(study, "Centre", ["South"], "test")
    made = study.corrections.get()
    assert "Centre" in made.changes[0]["after"]
    assert "Centre" not in made.consent_before["en"]


def test_a_studys_own_translation_is_corrected_but_not_swapped(study, correct):
    words = {"reader.device.phone": "Celulr", "reader.device.tablet": "Tablilla"}
    study.translations.create(code="es", name="Español", words=words)
    with pytest.raises(InputError, match='translation of "Tablet"'):
        correct(study, "reader.device.phone", "Celulr", "Tablilla", "es")
    correct(study, "reader.device.phone", "Celulr", "Celular", "es")
    assert "Celular" in ApiReader(study).get("?lang=es").text
