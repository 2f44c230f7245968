"""The counts of readers add up after a withdrawal."""

from survey.readings.withdrawal import withdraw
from survey.results.analysis import analyse
from survey.results.facts import gather
from survey.results.report import methods, participation
from survey.results.study_analysis import analyse_study
from tests.support.protocol import ApiReader


def test_whoever_withdrew_is_counted_once_and_every_page_says_where(study, admin_client):
    channel = study.channels.create(name="Congress")
    readers = [ApiReader(study, study.invitations.create(channel=channel)).begin() for _ in range(3)]
    withdraw(readers[0].read({}).invitation)
    readers[1].read({})
    analysis = analyse(gather(study)[0])
    flow = [
        (stage, getattr(count, "value", count)) for stage, _, count in participation.blocks(analysis)[0].rows
    ]
    assert flow[1:] == [
        ("Started", 2),
        ("− Partial", 1),
        ("Complete", 1),
        ("− Outliers", 0),
        ("Analysed", 1),
        ("Withdrew", 1),
    ]
    paragraph, rates = methods.blocks(analyse_study(study))
    assert "Of 2 readers who started, 1 did not finish; 1 more withdrew, whose answers" in paragraph.text
    assert ("includes 1 who withdrew" in rates.rows[1][1], rates.rows[1][2:4]) == (True, [1, 3])
    assert "2 started, 1 complete; 1 more withdrew" in admin_client.get("/admin/studies/small/invite/").text
