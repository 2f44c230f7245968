"""A reader who speaks the API directly."""

from django.test import Client
from django.utils import timezone

from survey.imports.imported import Answer, ImportedReading
from survey.imports.storing import store_readings
from survey.readings.inviting import invite
from survey.readings.models import Reading
from survey.readings.schedule import schedule_of
from survey.studies.models import Stimulus
from tests.support.bodies import (
    answers_body,
    calibration_body,
    clip_body,
    second_look_body,
    start_body,
    trial_body,
)


class ApiReader:
    def __init__(self, study, invitation=None):
        self.invitation = invitation or invite(study, 1)[0]
        self.link = self.invitation.get_absolute_url()
        self.client = Client(enforce_csrf_checks=True)

    def get(self, path, **headers):
        return self.client.get(self.link + path, headers=headers)

    def post(self, path, body):
        return self.client.post(self.link + path, body, "application/json")

    def begin(self, experience=">1000", device="desktop", offset=(0, 0)):
        self.device = device
        start = start_body(experience, device)
        assert self.post("start", start).status_code == 200
        run = calibration_body(device, offset, key=start["sitting"]["key"])
        if not self.schedule.asks_calibration:
            run["cards"] = []
        assert self.post("calibration", run).status_code == 200
        return self

    @property
    def schedule(self):
        return schedule_of(self.invitation.token)

    @property
    def readings(self):
        return Reading.objects.filter(participant__invitation=self.invitation).order_by("id")

    @property
    def reading(self):
        """The first, where there are several."""
        return self.readings[0]

    def read(self, plan=None, frames=None, **by_condition):
        """Answer what is open, up to the position `frames`.

        A plan maps frame names to points, or to a dict with `points` and the arguments of `answers_body`.
        A point on a clip is x, y and its video frame.
        A condition may have its own, as in `aided=plan`. A frame that is not in the plan gets no point, or keeps
        those of its first look. A question that is not gets the lowest rating or the first diagnosis.
        """
        known = self.post("resume", {}).json()
        for position in range(1, len(known["frameBytes"]) + 1)[known["stored"] : frames]:
            part, _, frame, *_ = self.schedule.slot(position)
            planned = by_condition.get(part.condition.name, plan or {}).get(
                Stimulus.objects.get(id=frame).name, {}
            )
            body = self.body(position, **planned if isinstance(planned, dict) else {"points": planned})
            reply = self.post("trial", body)
            assert reply.status_code == 200, reply.text
        return self

    def body(self, position, points=None, **answers):
        """A trial as the page would send it. It fetches the prompts, where there are any."""
        part, _, frame, *_ = self.schedule.slot(position)
        condition = part.condition
        drawn = self.get(f"prompts/{position}").json() if condition.prompts else {}
        if self.schedule.has_clips:
            timing = Stimulus.objects.get(id=frame).timing
            body = clip_body(position, timing, points, drawn.get("kept", []), condition.max_points)
        elif part.interleaved:
            body = second_look_body(position, drawn["kept"], drawn["kept"] if points is None else points)
        else:
            body = trial_body(position, points or [])
        if condition.rating:
            answers.setdefault("rating", [1] * len(body["points"]) if condition.rating == "point" else 1)
        if (
            condition.diagnosis_column
            and answers.setdefault("diagnosis", condition.diagnosis_values[0]) is None
        ):
            answers["diagnosis_ms"] = condition.diagnosis_seconds * 1000
        extras = {"device": self.device, "answers": answers_body(**answers), "prompts": drawn.get("digest")}
        return body | {name: value for name, value in extras.items() if value}

    def wait_out(self):
        """Let the wait that is running end now."""
        assert self.readings.filter(opens_at__gt=timezone.now()).update(opens_at=timezone.now())
        return self


def one_in_each_arm(study):
    """A crossover's readers who begin without and with the prompts."""
    readers = {}
    while len(readers) < 2:
        reader = ApiReader(study).begin()
        readers[reader.schedule.parts[0].condition.name] = reader
    return readers["unaided"], readers["aided"]


def add_readers(study, readers):
    """`readers` holds (name, experience, device, {frame name: points})."""
    frames = list(study.frames.all())
    readings = [
        ImportedReading(
            name,
            experience,
            {
                frame.id: Answer(frame, position, device, 4.0, clicks.get(frame.name, []))
                for position, frame in enumerate(frames, 1)
            },
        )
        for name, experience, device, clicks in readers
    ]
    store_readings(study, readings, "test")
