"""The page and the command that plan without a study."""

import html

import pytest

from scoring import plan_study
from scoring.errors import InputError
from survey import standalone


def test_the_page_and_the_command_give_pythons_plan(admin_client, client, capsys):
    assert "/admin/plan/" in admin_client.get("/admin/").text
    assert client.get("/admin/plan/").status_code == 302
    paragraph = plan_study("paired", endpoint="spec", specificity=70, readers=12).paragraph
    # The address may still hold what another aim used.
    page = admin_client.get("/admin/plan/?aim=paired&endpoint=spec&specificity=70&readers=12&margin=x")
    assert paragraph in html.unescape(page.text)
    standalone.run(
        "plan", ["--aim", "paired", "--endpoint", "spec", "--specificity", "70", "--readers", "12", "30"]
    )
    assert paragraph in capsys.readouterr().out


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ("readers=many", "Enter a whole number"),
        ("aim=paired&gain=30", "cannot gain"),
        ("aim=paired&clips=on&endpoint=spec", "sensitivity alone"),
    ],
)
def test_the_page_says_what_is_wrong(admin_client, query, told):
    page = admin_client.get(f"/admin/plan/?{query}").text
    assert told in page
    assert "you need" not in page


def test_the_command_takes_assumptions_or_a_baseline():
    with pytest.raises(InputError, match="Leave out the file, or --sensitivity"):
        standalone.run("plan", ["baseline.json", "--sensitivity", "80"])
    with pytest.raises(InputError, match="Name its file"):
        standalone.run("plan", ["--group", ">1000"])
