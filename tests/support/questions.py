"""A question of each kind."""

from tests.support.bodies import calibration_body, start_body
from tests.support.protocol import ApiReader

AGREEMENT = ["Disagree", "Neutral", "Agree"]
BEFORE = {"scopes": "Yes", "experience": ">1000", "role": "Doctor"}


def _listed(values):
    return [{"value": value, "label": {"en": value}} for value in values]


def ask(study, key, prompt, kind="single", choices=(), rows=(), **rules):
    return study.questions.create(
        key=key,
        name=key.title(),
        prompt={"en": prompt},
        kind=kind,
        choices=_listed(choices),
        rows=_listed(rows),
        place=study.questions.count(),
        **rules,
    )


def ask_everything(study):
    ask(study, "scopes", "Do you perform colonoscopy?", choices=["Yes", "No"], screens_out=["No"])
    study.questions.filter(key="experience").update(place=1)
    study.questions.filter(key="scopes").update(place=0)
    ask(study, "role", "Your role?", choices=["Doctor", "Trainee", "Other"], other="Other")
    of_trainees = {"shown_if": "role", "shown_for": ["Trainee"]}
    ask(study, "year", "Year of training?", "number", minimum=1, maximum=6, whole=True, **of_trainees)
    after = {"stage": "after", "required": False}
    ask(study, "mentor", "Who teaches you?", "text", **after, **of_trainees)
    ask(study, "aids", "Which aids?", "multiple", ["AI", "Cap", "Else"], other="Else", **after)
    ask(
        study,
        "views",
        "About AI",
        "grid",
        AGREEMENT,
        ["It helps", "It tires"],
        stage="after",
        shown_if="aids",
        shown_for=["AI"],
    )
    return study


def start(reader, **answers):
    return reader.post("start", start_body() | {"answers": answers})


def read_through(study, after=None, **before):
    """Without `after`, the reader leaves at the last questions."""
    reader = ApiReader(study)
    assert start(reader, **BEFORE | before).status_code == 200
    reader.device = "desktop"
    assert reader.post("calibration", calibration_body()).status_code == 200
    reader.read()
    if after is not None:
        assert reader.post("answers", after).status_code == 200
    return reader
