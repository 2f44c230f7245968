from datetime import UTC, datetime, timedelta

from django.utils import timezone

from survey.readings.closing import close_due_studies
from tests.support.bodies import start_body
from tests.support.protocol import ApiReader


def refusal(study, group):
    return ApiReader(study).post("start", start_body(group)).json().get("refused")


def test_the_closing_time_is_in_the_zone_shown_and_stops_new_readers(editor, study, settings, monkeypatch):
    settings.TIME_ZONE = "Europe/Madrid"
    year = timezone.now().year + 1
    assert "Time zone: Europe/Madrid" in editor.reads(
        editor.post("closing/", closes_at=f"{year}-07-01T18:00")
    )
    assert f'value="{year}-07-01T18:00"' in editor.get("closing/").text
    study.refresh_from_db()
    assert study.closes_at == datetime(year, 7, 1, 16, tzinfo=UTC)

    reader = ApiReader(study).begin()
    monkeypatch.setattr(timezone, "now", lambda: study.closes_at + timedelta(seconds=1))
    assert refusal(study, ">1000") == "not_open"
    assert reader.read({}).reading.stored == 4


def test_quotas_close_a_group_and_then_the_study(editor, study):
    first, *others = study.grouping.values
    editor.post("closing/", quota_0=1)
    ApiReader(study).begin(first).read({})
    assert (refusal(study, first), refusal(study, others[0])) == ("full", None)
    assert f"{first} Full 1" in editor.reads("closing/")

    for group in others:
        ApiReader(study).begin(group).read({})
    said = editor.reads(editor.post("closing/", **{f"quota_{at}": 1 for at in range(len(others) + 1)}))
    assert "about to close" in said
    close_due_studies()
    study.refresh_from_db()
    assert (study.state, study.quotas) == ("closed", dict.fromkeys([first, *others], 1))


def test_bad_values_store_nothing_and_empty_ones_clear(editor, study):
    study.quotas = {">1000": 5}
    study.save()
    for data, words in [
        ({"closes_at": "2020-01-01T10:00"}, "That time has passed"),
        ({"closes_at": "9999-12-31T23:59"}, "Check the year"),
        ({"quota_0": "0"}, "greater than or equal to 1"),
    ]:
        assert words in editor.reads(editor.post("closing/", **data))
    study.refresh_from_db()
    assert (study.closes_at, study.quotas) == (None, {">1000": 5})
    editor.post("closing/")
    study.refresh_from_db()
    assert study.quotas == {}
