"""A researcher adds a language, and everything that readers see follows."""

import json
import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import strip_tags

from scoring.errors import InputError
from survey.experts.editor import editor_languages, editor_texts
from survey.readings.inviting import invite
from survey.recruiting import emails
from survey.recruiting.mail_templates import reset, templates_of
from survey.recruiting.models import Contact
from survey.recruiting.optouts import opt_out_path
from survey.studies import corrections, wording
from survey.studies.copying import copy_study
from survey.studies.lifecycle import open_study
from survey.studies.texts import offered_languages, page_texts
from survey.studies.translatable import language_obstacles
from tests.support.bodies import start_body
from tests.support.pages import Page
from tests.support.protocol import ApiReader
from tests.support.questions import ask, ask_everything
from tests.support.studies import make_study
from tests.support.tasks import DIAGNOSIS, make_design
from tests.support.translating import add_arabic, address, download, filled, in_arabic_letters, upload

pytestmark = pytest.mark.django_db
ARABIC = {"Accept-Language": "ar-EG"}


@pytest.fixture
def study(db, tmp_path):
    return make_study(tmp_path, opened=False)


@pytest.fixture
def editor(client, django_user_model):
    client.force_login(django_user_model.objects.create_superuser("editor"))
    return client


def form_of(client, page, field):
    return next(form for form in Page(page, client.get(page).text).forms if field in form.fields)


def save(client, page, **changes):
    return client.post(page, form_of(client, page, next(iter(changes))).values | changes)


def texts_page(study):
    return f"/admin/studies/{study.slug}/design/"


def latin_words(html):
    return set(re.findall("[A-Za-z]+", unescape(strip_tags(re.sub("(?s)<script.*?</script>", "", html)))))


def test_a_study_opens_only_once_its_language_is_whole(editor, study):
    ask_everything(study)
    add_arabic(editor, study, lambda key: key not in ("reader.viewer.next", "study.consent"))
    with pytest.raises(InputError, match="2 phrases to translate"):
        open_study(study)
    assert "Open the study</button>" not in editor.get(f"/admin/studies/{study.slug}/").text
    save(editor, address(study, "ar/"), **{"reader.viewer.next": "التالي", "study.consent": "أوافق"})
    open_study(study)

    reader = ApiReader(study)
    page = reader.get("", **ARABIC).text
    assert '<html lang="ar" dir="rtl">' in page
    assert not latin_words(re.sub('<a class="language".*?</a>', "", page))
    assert reader.post("start", start_body() | {"language": "fr"}).status_code >= 400
    answers = {"scopes": "Yes", "experience": ">1000", "role": "Doctor"}
    assert reader.post("start", start_body() | {"language": "ar", "answers": answers}).status_code == 200
    person = study.participants.get()
    assert person.language == "ar" and person.consent.endswith("أوافق")
    config = json.loads(re.search('id="config"[^>]*>(.*?)</script>', page)[1])
    assert not latin_words(reader.client.get(config["nextReader"], headers=ARABIC).text)
    assert 'lang="en"' in editor.get(texts_page(study), headers=ARABIC).text


def test_only_the_words_that_a_study_uses_are_asked_for(editor, study, tmp_path):
    training = make_design(tmp_path, "training", slug="training", **DIAGNOSIS)
    plain, taught = ({row[4] for row in download(editor, one, "fr")} for one in (study, training))
    assert "reader.ready.text" in plain and "feedback.sens" in plain
    assert not [key for key in plain if re.search("round|diagnos|outline|wait", key)]
    # It has opened, which leaves only mail and results.
    assert "feedback.diagnosis_acc" in taught and "reader.viewer.next" not in taught
    training.opened_at = None
    training.save()
    add_arabic(editor, training)
    assert not language_obstacles(training)
    assert training.teaching_frames.get().explanation.keys() == {"en", "ar"}
    assert {one.diagnoses[0]["label"]["ar"] for one in training.conditions.all()} == {
        in_arabic_letters("Adenoma")
    }
    assert not re.search("[a-z]", page_texts(training, "ar")["round"]["teaching"]["text"])


@pytest.mark.parametrize(
    ("key", "text", "fault"),
    [
        ("reader.live.count", "{n} من", "Keep {total} exactly"),
        ("reader.live.count", "{n} من {الكل}", "{الكل} would not be filled in"),
        ("reader.viewer.next", "التالي {", "A brace is left over"),
        ("study.consent", "I have read this information and agree to take part.", "This is the original"),
        ("choices:experience:1", in_arabic_letters("200 to 1,000"), "Two choices would read the same"),
        ("study.target", "ب" * 41, "It has 41 characters"),
    ],
)
def test_a_faulty_sheet_names_its_row_and_saves_nothing(editor, study, key, text, fault):
    editor.post(address(study), {"listed": "ar"})
    rows = filled(download(editor, study))
    line = [row[4] for row in rows].index(key)
    rows[line][2] = text
    assert re.search(rf"Row {line + 1} \(.*{re.escape(fault)}", upload(editor, study, rows))
    assert study.translations.get().words == {}


def test_a_faulty_page_keeps_what_was_typed(editor, study):
    editor.post(address(study), {"listed": "ar"})
    page = save(
        editor, address(study, "ar/"), **{"reader.live.count": "{n}", "reader.viewer.undo": "تراجع"}
    ).text
    assert "Keep {total} exactly" in page and "تراجع" in page


def test_a_sheet_is_for_one_language_and_comes_back_unchanged(editor, study):
    rows = download(editor, study, "fr")
    assert "There is no column &quot;translation (de)&quot;" in upload(editor, study, rows, "de")
    book = SimpleUploadedFile("sheet.xlsx", editor.get(address(study, "fr/sheet.xlsx")).getvalue())
    assert "Saved 0 phrases" in editor.post(address(study, "fr/upload/"), {"file": book}, follow=True).text
    assert study.translations.get().words == {}


def test_a_translation_of_what_has_since_changed_must_be_checked(editor, study):
    add_arabic(editor, study)
    sent_out = filled(download(editor, study))
    save(editor, texts_page(study), consent_en="I agree, and I am over 18.")
    study.refresh_from_db()
    assert study.texts["ar"]["consent"] and offered_languages(study) == ["en", "ar"]
    for rows in (download(editor, study), sent_out):
        upload(editor, study, rows)
        with pytest.raises(InputError, match="1 phrase whose original has changed"):
            open_study(study)
    save(editor, address(study, "ar/"), **{"confirm:study.consent": "on"})
    open_study(study)


def test_a_shipped_language_is_offered_once_ticked_and_can_be_amended(editor, study, tmp_path):
    other = make_study(tmp_path, slug="other")
    assert "title_de" not in editor.get(texts_page(study)).text
    assert 'lang="en">' in ApiReader(other).get("?lang=de", **{"Accept-Language": "de"}).text
    save(editor, texts_page(study), languages=["fr", "de"])
    ask(study, "years", "Years?", "number")
    study.questions.filter(key="years").update(prompt={"fr": "Années ?"})
    with pytest.raises(InputError, match="Deutsch has 1 phrase to translate"):
        open_study(study)
    save(editor, address(study, "de/"), **{"question:years": "Jahre?", "reader.viewer.next": "Nächstes"})
    save(editor, texts_page(study), consent_fr="J’accepte.", consent_de="Ich willige ein.")
    open_study(study)
    page = ApiReader(study).get("", **{"Accept-Language": "de-CH"}).text
    for words in (
        "Nächstes",
        "Jahre?",
        "Wie viele Koloskopien",
        "Studie zur Lokalisierung",
        "Ich willige ein.",
    ):
        assert words in page
    assert page_texts(other, "de")["viewer"]["next"] == "Weiter"


def test_a_regional_language_starts_from_the_shipped_one(editor, study):
    editor.post(address(study), {"listed": "pt-BR"})
    open_study(study)
    page = ApiReader(study).get("", **{"Accept-Language": "pt-BR"}).text
    assert '<html lang="pt-BR">' in page and "Quantas colonoscopias" in page


def test_a_typed_language_is_checked_and_can_be_removed(editor, study):
    for given, fault in [
        ({"listed": ""}, "Either choose"),
        ({"code": "Pashto", "name": "پښتو"}, "two or three letters"),
        ({"code": "ps"}, "by this name"),
        ({"code": "FR"}, "already has Français"),
        ({"code": "ps", "name": "english"}, "Another language is called"),
    ]:
        assert fault in editor.post(address(study), given, follow=True).text
    editor.post(address(study), {"code": "PS_af", "name": "پښتو"})
    assert list(study.translations.values_list("code", "is_rtl")) == [("ps-AF", True)]
    upload(editor, study, filled(download(editor, study, "ps-AF")), "ps-AF")
    editor.post(address(study, "ps-AF/remove/"))
    study.refresh_from_db()
    assert "ps-AF" not in str(
        [study.languages, study.texts, *study.questions.values(), *study.mail_templates.values()]
    )


def test_removing_a_language_keeps_a_question_that_was_written_in_it_alone(editor, study):
    editor.post(address(study), {"listed": "pl"})
    choices = [{"value": value, "label": {"pl": value}} for value in ("Tak", "Nie")]
    study.questions.create(
        key="own", name="Own", kind="single", place=1, prompt={"pl": "Czy?"}, choices=choices
    )
    editor.post(address(study, "pl/remove/"))
    own = study.questions.get(key="own")
    assert [own.prompt, *(one["label"] for one in own.choices)] == [
        {"en": text} for text in ("Czy?", "Tak", "Nie")
    ]


def test_opening_freezes_the_words_but_for_corrections_and_a_copy_has_its_own(editor, study):
    add_arabic(editor, study)
    rows, form = download(editor, study), form_of(editor, address(study, "ar/"), "reader.viewer.next")
    open_study(study)
    study.refresh_from_db()
    before = page_texts(study, "ar")
    editor.post(form.action, form.values | {"reader.viewer.next": "التالي"})
    upload(editor, study, [rows[0], ["", "Next", "التالي", "", "reader.viewer.next"]])
    editor.post(address(study, "ar/remove/"))
    editor.post(address(study), {"listed": "he"})
    study.refresh_from_db()
    assert page_texts(study, "ar") == before and study.languages == ["en", "es", "ar"]

    copy = copy_study(study, "test")
    phrase = next(one for one in wording.phrases(study) if one.place == ("reader.viewer.next", "ar"))
    corrections.correct(study, [corrections.change_of(phrase, "التالي")], "A typo", "test")
    assert '">التالي</button>' in ApiReader(study).get("?lang=ar").text
    assert page_texts(copy, "ar") == before and not language_obstacles(copy)


def test_mail_and_the_editor_are_translated_whole_or_not_at_all(editor, study):
    study.experts.create(name="Expert")
    add_arabic(editor, study, lambda key: key not in ("email.reminder.text", "outline.undo"))
    assert editor_languages(study) == ["en", "es"] == list(templates_of(study, "reminder"))
    upload(editor, study, filled(download(editor, study)))
    assert "ar" in editor_languages(study) and editor_texts(study, "ar")["direction"] == "rtl"

    reset(study, "invitation", "test")
    contact = Contact(
        name="Ana <b>", email="a@example.org", fingerprint="f" * 32, invitation=invite(study, 1)[0]
    )
    email = emails.build_email(emails.draft(study, "invitation", "https://example.org"), contact, "ar")
    link = f"https://example.org{contact.invitation.get_absolute_url()}?lang=ar"
    assert link in email.body.splitlines() and "\u2068Ana <b>\u2069" in email.body
    html = email.alternatives[0].content
    assert 'dir="rtl"' in html and f'<a href="{link}" dir="ltr">' in html
    assert latin_words(re.sub("<a .*?</a>", "", html)) == {"Ana", "b"}
    assert not latin_words(editor.get(opt_out_path(study.id, "f" * 32), headers=ARABIC).text)
