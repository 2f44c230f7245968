import re

from django.test import Client

from survey.readings.withdrawal import withdraw
from survey.recruiting.optouts import opt_out_path
from tests.support.protocol import ApiReader


def test_each_contact_gets_their_own_link_in_their_language(editor, study, postbox, settings):
    settings.PUBLIC_URL = "https://study.example.org"
    study.title = "Pólipos"
    study.save()
    editor.post("contacts/", pasted="email,name,language\na@example.org,Muñoz,es\nb@example.org,,")
    preview = editor.reads("email/invitation/")
    assert "This invitation will go to 2 people" in preview
    assert "Hola, Muñoz:" in preview
    editor.send()
    settings.PUBLIC_URL = "https://moved.example.org"
    assert postbox.got == []
    editor.work()

    (spanish, english), (a, b) = postbox.messages, study.contacts.order_by("id")
    assert (spanish["Subject"], english["Subject"]) == ("Invitación: Pólipos", "Invitation: Pólipos")
    assert english["From"] == "Study <study@example.org>"
    assert f"https://study.example.org/r/{a.invitation.token}/?lang=es" in spanish.get_content().splitlines()
    assert f"https://study.example.org/r/{b.invitation.token}/" in english.get_content().splitlines()
    assert english.get_content().startswith("Dear colleague,")
    assert "You will see 4 images. It takes about 3 minutes" in english.get_content()
    leave = "https://study.example.org" + opt_out_path(study.id, b.fingerprint)
    assert english.get_content().splitlines()[-1] == leave
    assert re.search(rf"List-Unsubscribe:\s+<{leave}>\r\n".encode(), postbox.raw[1])
    assert english["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert "2 of 2 sent" in editor.reads("email/")


def test_edited_text_is_checked_and_users_text_stays_text(editor, study, postbox):
    study.languages = ["en"]
    study.save()
    editor.post("contacts/", pasted='email,name,language\na@example.org,"<b>{link}\nBcc: c@example.org",es')
    seen = editor.stamp()

    def edit(text):
        return editor.post("email/invitation/text/", **{"en-subject": "For {name}\r\nX: y", "en-text": text})

    assert "Write {link} where" in editor.reads(edit("Hello"))
    assert "{surname} cannot be filled in" in editor.reads(edit("{surname} {link}"))
    assert "<b>{link}" not in edit("Hello {name}\r\n{link}").text
    assert "The text has changed" in editor.reads(editor.post("email/invitation/", stamp=seen))
    editor.send()
    editor.post("email/invitation/text/", reset="")
    editor.work()
    (message,) = postbox.messages
    assert message["Subject"] == "For <b>{link} Bcc: c@example.org X: y"
    assert message.get_content().splitlines()[0] == "Hello <b>{link} Bcc: c@example.org"
    assert not study.mail_templates.exists()


def test_a_second_click_sends_nothing_even_after_the_first_is_done(editor, study, postbox):
    editor.add("a", "b")
    for kind in ("invitation", "reminder"):
        stamp = editor.stamp(kind)
        for _ in range(2):
            assert "on their way" in editor.reads(editor.post(f"email/{kind}/", stamp=stamp))
            editor.work()
    assert postbox.got == ["a", "b", "a", "b"]
    assert "Nobody is due" in editor.reads(editor.send())
    editor.add("a", "c")
    editor.send()
    editor.work()
    assert postbox.got[4:] == ["c"]


def test_reminders_go_only_to_those_who_may_still_finish(editor, study, postbox):
    *_, started, finished, withdrew, out, revoked, erased, late = editor.add(
        "idle", "started", "finished", "withdrew", "out", "revoked", "erased", "late"
    )
    editor.send()
    editor.work()
    editor.add("uninvited")
    ApiReader(study, started.invitation).begin().read({}, 2)
    ApiReader(study, finished.invitation).begin().read({})
    withdraw(withdrew.invitation)
    Client().post(opt_out_path(study.id, out.fingerprint), {"sure": "yes"})
    editor.post(f"links/{revoked.invitation_id}/revoke/")
    editor.post(f"contacts/{erased.id}/erase/")
    assert "will go to 3 people" in editor.reads("email/reminder/")
    editor.send("reminder")
    Client().post(opt_out_path(study.id, late.fingerprint), {"sure": "yes"})
    editor.work()
    assert postbox.got[8:] == ["idle", "started"]
    assert "2 of 3 sent. 1 left out" in editor.reads("email/")


def test_without_mail_settings_the_download_is_offered(editor, study):
    editor.add("a")
    for page in ("", "email/"):
        assert "not set up to send email" in editor.reads(page)
        assert "Download for mail merge" in editor.reads(page)
    editor.send()
    assert not study.mailings.exists()


def test_links_that_do_not_work_yet_are_not_mailed(editor, study, postbox):
    study.state = "draft"
    study.save()
    editor.add("a")
    assert "The study is not open yet" in editor.reads()
    assert "only while the study is open" in editor.reads(editor.send())
    assert not study.mailings.exists()


def test_replies_go_to_the_address_on_the_senders_account(editor, postbox, django_user_model):
    def reply_to(name):
        editor.add(name)
        editor.send()
        editor.work()
        return postbox.messages[-1]["Reply-To"]

    assert "add your email address" in editor.reads("email/invitation/")
    assert reply_to("a") is None
    django_user_model.objects.filter(username="editor").update(username="Maria@example.org")
    assert reply_to("b") == "Maria@example.org"
    assert "valid email" in editor.client.post("/admin/account/", {"email": "a@example.org\nBcc: b"}).text
    editor.client.post("/admin/account/", {"email": "ward@example.org"})
    assert reply_to("c") == "ward@example.org"
