"""A reader's page names its version in the address of each request, once there is more than one."""

from survey.readings.thanks import own_thanks
from survey.results.exports import sheets
from survey.results.report import corrections
from survey.results.study_analysis import analyse_study
from survey.studies.models import Round, Study
from tests.support.bodies import start_body
from tests.support.protocol import ApiReader, add_readers
from tests.support.studies import make_study


class AtVersion(ApiReader):
    def __init__(self, study, version):
        super().__init__(study)
        self.version = version

    def post(self, path, body):
        return super().post(f"{path}?version={self.version}", body)

    @property
    def versions(self):
        return list(self.readings.values_list("text_version", "last_text_version"))


def test_a_page_from_before_a_correction_keeps_its_version_and_its_consent(study, correct):
    correct(study, "text:consent", "this information", "the information")
    correct(study, "text:consent", "the information", "that information")
    for version, words in enumerate(["this", "the", "that"], 1):
        reader = AtVersion(study, version).begin().read(frames=1)
        assert reader.versions == [(version, version)]
        assert f"I have read {words} information" in reader.reading.participant.consent
    assert AtVersion(study, 4).post("start", start_body()).json()["refused"] == "stale"


def test_the_cached_open_page_follows_a_correction_at_no_cost(
    study, correct, client, django_assert_max_num_queries
):
    link = study.channels.create(name="Hall").get_absolute_url()
    assert '"version": 1' in client.get(link).text
    correct(study, "question:experience", "performed", "preformed")
    client.get(link)
    # The link, its study, and whether it is full.
    with django_assert_max_num_queries(3):
        page = client.get(link).text
    assert '"version": 2' in page
    assert "preformed" in page


def test_the_results_name_each_readings_versions(study, correct, people):
    early, both = AtVersion(study, 1).begin().read(), AtVersion(study, 1).begin().read(frames=2)
    assert not list(corrections.sentences(analyse_study(study)))
    correct(study, "choices:experience:1", "200", "20")
    # A server that was restored from a backup knows of fewer versions than the page.
    both.version = 3
    both.read()
    late = AtVersion(study, 2).begin().read()
    add_readers(study, [("Elsewhere", ">1000", "desktop", {})])
    study.participants.update(reinstated=True)
    analysis = analyse_study(study)
    rows = sheets.records(sheets.readers(analysis.first))
    assert [(row["text_version"], row["last_text_version"]) for row in rows] == [
        (1, 1),
        (1, 2),
        (2, 2),
        (None, None),
    ]
    methods = " ".join(corrections.sentences(analysis))
    assert "beyond spelling in Experience: Choice 1" in methods
    assert "2 began with version 1, 1 with version 2; 1 of them also saw a later one" in methods
    for reader, words in ((early, "Version 1<"), (both, "Version 1, then 2<"), (late, "Version 2<")):
        assert words in people.analyst.get(f"/admin/studies/small/readings/{reader.reading.id}/").text


def test_rounds_diagnoses_and_explanations_go_by_the_page(db, tmp_path, correct):
    study = make_study(tmp_path, design="training")
    study.stimuli.update(metadata={"kind": "a"})
    study.stimuli.filter(name="polyp-one").update(role="teaching", explanation={"en": "A flat lesoin"})
    labels = [{"value": "a", "label": {"en": "Adenma"}}, {"value": "b", "label": {"en": "Other"}}]
    study.conditions.update(diagnosis_column="kind", diagnoses=labels)
    Round.objects.filter(number=3).update(wait_days=20)
    # This process now holds the reader's schedule, with the first labels.
    reader = AtVersion(study, 1).begin().read()
    correct(study, "diagnosis:1", "Adenma", "Adenoma")
    correct(study, f"explanation:{study.teaching_frames.get().id}", "lesoin", "lesion")
    for version, shown in ((1, ("Adenma", "A flat lesoin")), (3, ("Adenoma", "A flat lesion"))):
        taught = reader.get(f"feedback/4?version={version}").json()
        assert (taught["diagnosis"]["truth"], taught["explanation"]) == shown
        assert shown[0] in AtVersion(study, version).post("start", start_body()).text
    assert reader.versions == [(1, 1), (1, 1), (None, None)]
    assert "Adenoma" in reader.wait_out().get("").text
    reader.version = 3
    assert reader.read().versions == [(1, 1), (1, 1), (3, 3)]


def test_own_thanks_come_only_once_every_answer_is_stored(study):
    Study.objects.update(texts={"en": {"thanks": "Your [certificate](https://example.org/c) <script>"}})
    study.questions.create(key="notes", kind="text", stage="after", required=False, prompt={"en": "Notes?"})
    reader = ApiReader(study).begin().read(frames=3)
    assert "example.org/c" not in reader.get("").text
    assert reader.get("thanks").status_code == 404
    assert reader.read().get("thanks").status_code == 404
    reader.post("answers", {})
    own = '<p>Your <a href="https://example.org/c">certificate</a> &lt;script&gt;</p>\n'
    assert reader.get("thanks").json() == {"html": own}
    spanish = reader.get("thanks?lang=es").json()["html"]
    assert spanish.endswith(own)
    assert "respuestas" in spanish


def test_a_translation_of_the_default_thanks_is_not_shown_to_others(study):
    study.texts = {"es": {"thanks": "Todo guardado."}}
    assert [own_thanks(study, language) for language in ("en", "es")] == ["", "<p>Todo guardado.</p>\n"]
