"""No admin form loses an unsaved edit, or is sent twice by a slip."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from survey.ai.uploads import import_job
from survey.studies.models import Study
from survey.teams.models import Membership, Role
from tests.support.browsers import DESKTOP, UPRIGHT_PHONE
from tests.support.furnishing import furnish_every_state, starts
from tests.support.pages import crawl
from tests.support.studies import make_study

HOME = "/admin/studies/small/"
CONSENT = "I agree to these very words."
# Real input to every field would take minutes. With no `change` event, an autosave stays unsaved too.
EDIT_ALL = """(forms) => forms.forEach((form) => [...form.elements].forEach((one) => {
    if (!one.name || one.matches(":disabled, [readonly], [type=hidden], [type=file], button, [type=submit]")) return;
    if (one.options) one.selectedIndex = (one.selectedIndex + 1) % one.options.length;
    else if (one.matches("[type=checkbox], [type=radio]")) one.checked = !one.checked;
    else one.value = { number: "7", "datetime-local": "2031-02-03T04:05" }[one.type] ?? "typed-in";
    one.dispatchEvent(new Event("input", { bubbles: true }));
}))"""
SHOWN = """(forms) => forms.map((form) => [...form.elements]
    .filter((one) => one.name && !one.matches("[type=hidden], :disabled"))
    .map((one) => [one.name, one.value, one.checked]))"""
SECRET = ":has([type=password], [autocomplete=one-time-code], [type=search])"
PRIVATE = ":is([data-private], :has([type=file]))"


@pytest.fixture
def study(transactional_db, tmp_path):
    return make_study(tmp_path, opened=False)


def sign_in(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill("password")
    press(page, "Sign in")
    expect(page.get_by_role("button", name=f"Sign out {name}")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def stored(page):
    return page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state, document.cookie])")


@pytest.fixture
def owner(site, people, new_page):
    """Opens a page of the admin, signed in as the study's owner."""

    def open_page(address, device=DESKTOP):
        page = new_page(device)
        page.goto(site + address)
        sign_in(page, "owner")
        page.wait_for_load_state()
        return page

    return open_page


def consent(page):
    return page.get_by_label("Consent").first


def test_every_form_keeps_its_edits_or_warns_and_none_outlives_signing_out(
    site, transactional_db, new_page, client, tmp_path, settings
):
    settings.CAN_MAIL, settings.DEFAULT_FROM_EMAIL = True, "study@example.org"
    root = furnish_every_state(tmp_path)
    client.force_login(root)
    found = crawl(client, *starts())
    addresses = {}
    for form in (form for one, _ in found for form in one.forms if form.shown):
        addresses.setdefault((form.route, *form.shown), form.page)
    page, asked, kept = new_page(), [], 0
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.set_default_timeout(15_000)
    page.goto(f"{site}/admin/")
    sign_in(page, "root")
    for address in dict.fromkeys(addresses.values()):
        page.goto(site + address)
        ordinary = page.locator(f"form[method=post]:not({SECRET}, {PRIVATE})")
        ordinary.evaluate_all(EDIT_ALL)
        edited = ordinary.evaluate_all(SHOWN)
        for form in page.locator(f"form[method=post]:is({SECRET}, {PRIVATE})").all():
            for box in form.locator("textarea, [type=text], [type=password], [type=search]").all():
                box.evaluate("box => box.closest('fieldset[hidden]')?.removeAttribute('hidden')")
                box.fill("hush")
        private = page.locator(f"form{PRIVATE}")
        if warns := private.count():
            page.mouse.click(1, 1)
            file = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"a"}
            if private.locator("[type=file]").count():
                private.locator("[type=file]").first.set_input_files(file)
            else:
                private.evaluate_all(EDIT_ALL)
        asked.clear()
        page.goto(site + address)
        assert ordinary.evaluate_all(SHOWN) == edited, address
        assert asked == ["beforeunload"] * bool(warns), address
        kept += sum(map(bool, edited))
    assert kept >= 40
    assert "typed-in" in stored(page)
    assert "hush" not in stored(page)
    page.goto(f"{site}/admin/")
    press(page, "Sign out root")
    expect(page.get_by_label("Username")).to_be_visible()
    page.wait_for_load_state()
    assert "typed-in" not in stored(page)


def test_edits_outlast_the_page_s_other_forms_and_opening_waits_for_them(study, owner, axe):
    page = owner(f"{HOME}design/", UPRIGHT_PHONE)
    page.get_by_label("Seconds per frame").fill("7")
    consent(page).fill(CONSENT)
    page.get_by_label("Reference group").select_option("experience:<200")
    press(page, "Use this group")
    follow(page, "Add a question")
    follow(page, "Cancel")
    expect(consent(page)).to_have_value(CONSENT)
    follow(page, "Overview")
    expect(page.get_by_role("button", name="Open the study")).to_be_disabled()
    assert not axe(page)
    follow(page, "Limits and texts")
    press(page, "Save limits and texts")
    follow(page, "Overview")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Open the study")
    expect(page.get_by_text("The study is open.")).to_be_visible()
    expect(page.get_by_text("Not saved yet")).to_have_count(0)
    study.refresh_from_db()
    assert (study.condition.seconds, study.texts["en"], study.reference_group) == (
        7,
        {"consent": CONSENT},
        "<200",
    )


def test_a_refused_edit_is_kept_until_it_is_discarded(study, owner):
    page = owner(f"{HOME}design/questions/new/")
    page.get_by_label("Short name").fill("Role")
    page.get_by_label("Question", exact=True).first.fill("Your role?")
    press(page, "Save the question")
    expect(page.get_by_text("Give 2 to")).to_be_visible()
    follow(page, "Overview")
    follow(page, "New question")
    expect(page.get_by_label("Short name")).to_have_value("Role")
    press(page, "Discard")
    expect(page.get_by_label("Short name")).to_have_value("")
    assert "Role" not in stored(page)


def test_an_edit_outlasts_its_session_for_its_own_user_only(study, owner, site):
    page = owner(f"{HOME}design/")
    consent(page).fill(CONSENT)
    Session.objects.all().delete()
    press(page, "Use this group")
    sign_in(page, "owner")
    expect(consent(page)).to_have_value(CONSENT)

    # Signing in again elsewhere changes the token that this page must send.
    Session.objects.all().delete()
    other = page.context.new_page()
    other.goto(site + HOME)
    sign_in(other, "owner")
    press(page, "Save limits and texts")
    expect(page.get_by_text("Saved. A pilot")).to_be_visible()

    consent(page).fill("Half a thought")
    Session.objects.all().delete()
    other.goto(f"{site}{HOME}design/")
    sign_in(other, "editor")
    for tab in (other, page):
        expect(consent(tab)).to_have_value(CONSENT)
        assert "Half a thought" not in stored(tab)


def test_signing_out_asks_first_and_clears_every_tab_and_the_way_back(study, owner, site):
    page = owner(f"{HOME}design/")
    consent(page).fill(CONSENT)
    other = page.context.new_page()
    other.goto(f"{site}/admin/account/")
    other.get_by_label("Current password").fill("password")
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Sign out owner")
    expect(consent(page)).to_have_value(CONSENT)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Sign out owner")
    for tab in (page, other):
        expect(tab.get_by_label("Password")).to_have_value("")
        expect(tab.get_by_role("heading", name="Sign in")).to_be_visible()
    page.go_back()
    sign_in(page, "owner")
    expect(consent(page)).not_to_have_value(CONSENT)


def test_a_double_click_or_back_idempotent_but_what_was_undone_can_be_done_again(study, owner):
    page = owner(HOME)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Copy the study").dblclick()
    expect(page.get_by_text("This is the copy")).to_be_visible()
    page.go_back()
    press(page, "Copy the study")
    expect(page.get_by_text("You had sent that already")).to_be_visible()
    assert Study.objects.count() == 2

    for seconds in ("7", "8"):
        follow(page, "Texts and questions") if seconds == "7" else None
        page.get_by_label("Seconds per frame").fill(seconds)
        with page.expect_navigation():
            press(page, "Save limits and texts")
    page.evaluate("history.go(-2)")
    expect(page.get_by_text("Saved. A pilot")).to_have_count(0)
    page.get_by_label("Seconds per frame").fill("7")
    press(page, "Save limits and texts")
    expect(page.get_by_text("Saved. A pilot")).to_be_visible()
    assert Study.objects.last().condition.seconds == 7


def test_one_s_own_role_changes_only_once_confirmed(study, owner):
    Membership.objects.filter(user__username="editor").update(role=Role.OWNER)
    mine = Membership.objects.filter(user__username="owner")
    page = owner(f"/admin/teams/{Study.objects.get().team_id}/")
    page.get_by_label("Role of owner", exact=True).press("ArrowDown")
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Save the role of owner")
    page.reload()
    assert mine.get().role == Role.OWNER
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Save the role of owner")
    expect(page.get_by_text("owner is now an editor")).to_be_visible()


def test_a_model_s_upload_outlasts_its_session_and_its_failure_comes_into_view(study, owner):
    page = owner(f"{HOME}results/models/", UPRIGHT_PHONE)
    page.get_by_label("Model's name").fill("Net")
    page.get_by_label("A zip or files").set_input_files(
        {"name": "points.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n"}
    )
    Session.objects.all().delete()
    press(page, "Add the model")
    with page.expect_popup() as popup:
        follow(page, "Sign in again")
    sign_in(popup.value, "owner")
    press(page, "Add the model")
    expect(page.get_by_text("Reading the files of Net")).to_be_in_viewport()
    page.get_by_role("button", name="Add the model").scroll_into_view_if_needed()
    import_job(study.uploads.get().id)
    expect(page.get_by_text("Net was not added")).to_be_in_viewport()
    press(page, "Dismiss the error of Net")
    expect(page.get_by_text("Net was not added")).to_have_count(0)
