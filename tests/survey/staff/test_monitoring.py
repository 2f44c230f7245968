"""Who counts, and what the researcher sees of the readers."""

from survey.readings.models import Reading
from survey.results.analysis import analyse
from survey.results.exports import sheets
from survey.results.facts import gather
from survey.results.report import participation
from tests.support.bodies import start_body, trial_body
from tests.support.protocol import ApiReader, add_readers

HOME = "/admin/studies/small/"
HIT = {"polyp-one": [(160, 180)]}


def test_pilots_withdrawn_and_excluded_readers_do_not_count(study, admin_client):
    ApiReader(study, study.invitations.create(pilot=True)).begin().read(HIT)
    kept, gone, careless = (ApiReader(study).begin().read(HIT) for _ in range(3))
    gone.client.post(f"{gone.link}withdraw")
    assert Reading.objects.count() == 4
    gone.client.post(f"{gone.link}withdraw", {"sure": "yes"})
    assert gone.post("start", start_body()).status_code == 404
    admin_client.post(f"{HOME}readings/{careless.reading.id}/exclude/", {"reason": "Saw the masks"})

    analysis = analyse(gather(study)[0])
    rows = sheets.records(sheets.readers(analysis))
    assert [(row["reader"], row["status"]) for row in rows] == [
        (kept.reading.participant.name, "included"),
        (careless.reading.participant.name, "excluded"),
    ]
    assert len(analysis.facts.runs) == 1
    flow, *_, exclusions = participation.blocks(analysis)
    assert [row[2] for row in (*flow.rows[:5], flow.rows[-1])] == [3, 2, 1, 0, 1, 1]
    assert exclusions.rows == [("Saw the masks", "The researchers", 1)]
    assert "Saw the masks" in study.audit.first().action


def test_any_single_choice_question_can_group_the_baselines(study):
    choices = [{"value": value, "label": {"en": value}} for value in ("Nurse", "Doctor")]
    study.questions.create(key="role", name="Role", stage="after", prompt={"en": "Role?"}, choices=choices)
    doctor, _ = (ApiReader(study).begin().read(HIT) for _ in range(2))
    assert doctor.post("answers", {"role": "Pilot"}).status_code == 400
    for role in ("Doctor", "Nurse"):
        assert doctor.post("answers", {"role": role, "experience": "<200"}).status_code == 200
    assert doctor.reading.participant.answers == {"experience": ">1000", "role": "Doctor"}
    study.group_by, study.reference_group = "role", "Doctor"
    study.save()
    groups = sheets.records(sheets.groups(analyse(gather(study)[0])))
    assert [(row["experience"], row["n"]) for row in groups] == [
        ("Nurse", 0),
        ("Doctor", 1),
        ("Not given", 1),
    ]


def test_the_live_page_counts_and_the_flags(study, admin_client):
    hasty = ApiReader(study).begin("<200", "phone")
    pause = [{"kind": "hidden", "t": 0, "away_ms": 1}]
    for position in range(1, 5):
        hasty.post("trial", trial_body(position, visible_ms=600, interruptions=pause))
    ApiReader(study).begin().read(HIT)
    stopped = ApiReader(study).begin().read({}, frames=2)
    ApiReader(study).post("start", start_body())
    ApiReader(study)

    page = admin_client.get(f"{HOME}readings/").context
    assert page["funnel"] == {
        "invited": 5,
        "screened_out": 0,
        "withdrawn": 0,
        "started": 4,
        "reading": 3,
        "complete": 2,
        "excluded": 0,
    }
    assert [row["devices"] for row in page["groups"]] == [[0, 0, 0, 1], [0, 0, 0, 0], [1, 0, 0, 0]]
    assert [stop for stop in page["stops"] if stop[1]] == [("Practice or calibration", 1), ("Frame 3", 1)]
    assert analyse(gather(study)[0]).flags == ["rushed, never clicked, often interrupted", "", "", ""]
    assert admin_client.get(f"{HOME}readings/{stopped.reading.id}/").text.count("0 points, 2.5 s") == 2


def test_a_wrong_import_can_be_undone_without_touching_live_readers(study, admin_client):
    add_readers(study, [("imported", ">1000", "desktop", HIT)])
    live = ApiReader(study).begin().read(HIT).reading
    admin_client.post(f"{HOME}readings/undo-imports/")
    assert (Reading.objects.get(), live.trials.count()) == (live, 4)
    assert study.audit.first().action == "Removed 1 imported reading"
