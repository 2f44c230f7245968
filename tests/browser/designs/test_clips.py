"""Prompts, the second look, questions and feedback on clips."""

import pytest
from playwright.sync_api import expect

from survey.studies.models import Round, Stimulus
from tests.support.browsers import KEEP, PHONE, UPRIGHT_PHONE
from tests.support.clip_models import add_clip_model
from tests.support.clips import LOWER, NOWHERE, UPPER, make_clip_study, on
from tests.support.tasks import DIAGNOSIS, EXPLANATION, with_study

PROMPTED = range(12, 26)
# In every repaint to the clip's end: where the picture has the lower lesion's centre, and where the prompt is.
FOLLOW = """() => void (window.followed = (async () => {
    const [picture, samples] = [document.querySelector(".clip > canvas"), []];
    const centre = (canvas, down, isMarked) => {
        const row = canvas.getContext("2d").getImageData(0, down * canvas.height, canvas.width, 1).data;
        const xs = [...Array(canvas.width).keys()].filter((x) => isMarked(row.slice(4 * x)));
        return xs.length ? (xs[0] + xs.pop() + 1) / 2 / canvas.width * picture.width : null;
    };
    while (document.querySelector("#frame.shown")) {
        const [map, box] = ["canvas", "div"].map((tag) => document.querySelector(`.prompts ${tag}`));
        const prompt = map ? centre(map, 0.75, (pixel) => pixel[3])
            : box && (box.offsetLeft + box.offsetWidth / 2) / picture.offsetWidth * picture.width;
        samples.push([centre(picture, 0.75, (pixel) => pixel[1] > 170), prompt]);
        await new Promise(requestAnimationFrame);
    }
    return samples;
})())"""

# The time limit is cut to 1 s, and the feedback takes twice as long to arrive.
SLOW_LINK = """{
    const { fetch, setTimeout } = window;
    window.setTimeout = (task, ms) => setTimeout(task, ms === 15000 ? 1000 : ms);
    window.fetch = async (url, options) => {
        const response = await fetch(url, options);
        if (!/^feedback.*lang=/.test(url)) return response;
        const bytes = new Uint8Array(await response.arrayBuffer()), size = Math.ceil(bytes.length / 20);
        const start = async (stream) => {
            for (let at = 0; at < bytes.length; at += size) {
                stream.enqueue(bytes.slice(at, at + size));
                await new Promise((resolve) => setTimeout(resolve, 100));
                options.signal.throwIfAborted();
            }
            stream.close();
        };
        return new Response(new ReadableStream({ start }), response);
    };
}"""


@pytest.fixture
def study(transactional_db, tmp_path, request):
    """One clip to score, with two lesions. The AI follows the lower one for a while."""
    task = dict(request.param)
    design, kind = task.pop("design", "single"), task.pop("kind", None)
    plan = {"polyp-two": [UPPER, LOWER]} | ({"lesson": [UPPER, LOWER]} if design == "training" else {})
    study = make_clip_study(tmp_path, plan, design=design)
    study.conditions.update(**task)
    study.stimuli.update(metadata={"histology": "adenoma"})
    study.stimuli.filter(name="lesson").update(role=Stimulus.Role.TEACHING, explanation={"en": EXPLANATION})
    Round.objects.update(wait_days=0)
    if kind:
        add_clip_model(study, "Net", {"polyp-two": [on(LOWER, at) for at in PROMPTED]}, kind, prompts=True)
    return study


def last_trial(person, count):
    return max(person.trials(count), key=lambda trial: trial.id)


def ratings(trial):
    given = {one["point"]: one["value"] for one in trial.answers}
    return [given[point] for point in range(len(trial.points))]


def assert_prompts_followed(person, slack):
    """The lesion moves 4 px with each video frame."""
    samples = [(lesion, prompt) for lesion, prompt in person.page.evaluate("window.followed") if lesion]
    first, last = (on(LOWER, at)[0] for at in (PROMPTED[0], PROMPTED[-1]))
    due = [(lesion, prompt) for lesion, prompt in samples if first - 2 < lesion < last + 2]
    assert len({lesion for lesion, _ in due}) > len(PROMPTED) / 2
    assert [prompt for _, prompt in due] == pytest.approx([lesion for lesion, _ in due], abs=slack)
    assert {prompt for lesion, prompt in samples if (lesion, prompt) not in due} == {None}


@with_study(design="crossover", kind="soft maps", takes_points=False, rating="frame", **DIAGNOSIS)
def test_a_heat_map_follows_a_clip_that_is_rated_and_diagnosed(study, prepared):
    study.arms.exclude(rounds__in=Round.objects.filter(number=1, condition__name="aided")).delete()
    person = prepared(UPRIGHT_PHONE)
    person.press("Start")
    person.wait_for(1)
    person.page.evaluate(FOLLOW)
    person.answer([on(UPPER, 7)])
    assert_prompts_followed(person, slack=3.5)
    person.wait_for_question("this clip showed polyps")
    person.choose(4, "Adenoma", "Low confidence")
    (trial,) = person.trials(1)
    assert (trial.points, [one["value"] for one in trial.answers]) == ([], [4, "adenoma", "low"])


@with_study(design="second-look", kind="boxes", rating="point")
def test_a_second_look_keeps_removes_and_adds_marks_on_one_download(prepared):
    asked = []
    person = prepared(PHONE, before=lambda page: page.on("request", lambda one: asked.append(one.url)))
    expect(person.button("Start")).to_be_visible()
    expect(person.page.get_by_text("still to download").filter(visible=True)).to_have_count(0)
    person.press("Start")
    person.look(1, [on(UPPER, 7), (*NOWHERE, 16)], [4, 2])
    (first,) = person.trials(1)
    person.wait_for(1)
    person.page.evaluate(FOLLOW)
    expect(person.page.locator(".kept .mark")).to_have_count(2)
    person.press("Remove")
    person.answer([(*NOWHERE, 14), on(LOWER, 24)])
    assert_prompts_followed(person, slack=1)
    person.wait_for_question("1 of 2: your mark at ")
    expect(person.frame).to_be_hidden()
    person.choose(KEEP, 5)
    second = last_trial(person, 2)
    assert [event["type"] for event in second.events] == ["kept", "kept", "remove", "click"]
    assert second.points[0] == first.points[0]
    assert second.points[1][:2] == pytest.approx(on(LOWER, 24)[:2], abs=1)
    assert (ratings(first), ratings(second)) == ([4, 2], [4, 5])
    assert len([url for url in asked if "/clips/" in url and "/static/" not in url]) == 1


@with_study(rating="point")
def test_only_marks_that_are_close_in_time_and_place_share_a_rating(prepared):
    person = prepared()
    # Two things that are tapped in turn, and then the first's place a whole second later.
    close = [(20, 20, 2), (300, 20, 4), (30, 20, 6), (300, 30, 8), (40, 20, 13), (40, 20, 23)]
    look = person.api.body(1, [*close, (57, 20, 24), (200, 200, 25), (100, 200, 26)])
    asking = {name: look[name] for name in ("ended", "shown", "device")} | {"answers": [], "ms": []}
    assert person.api.post("unfinished", look | {"asking": asking, "left_at": 1}).status_code == 200
    person.page.reload()
    person.press("Continue")
    person.wait_for_question("1 of 6: your 3 marks from 0.2 to 1.3 s")
    expect(person.page.locator("#ask .rated")).to_have_count(3)
    person.choose(1, 2, 3, 4, 5, 1)
    assert ratings(person.trials(1)[0]) == [1, 2, 1, 2, 1, 3, 4, 5, 1]


@with_study(design="training")
def test_feedback_that_trickles_in_is_not_given_up(prepared):
    person = prepared(answered=2, before=lambda page: page.add_init_script(SLOW_LINK))
    person.sees("One moment")
    person.sees("Look <b>behind</b> the fold.")


@with_study(design="training")
def test_feedback_replays_the_clip_with_its_outlines(prepared, axe):
    person = prepared(PHONE, answered=1)
    # The upper lesion has just gone, and the two stray marks are one alarm.
    marks = [(*on(UPPER, 14)[:2], 18), (*NOWHERE, 21), (200, 10, 25)]
    assert person.api.post("trial", person.api.body(2, marks)).status_code == 200
    person.page.reload()
    page = person.page
    person.sees("Look <b>behind</b> the fold.")
    expect(page.locator(".stage path.missed")).to_be_attached()
    page.get_by_label("Moment in the clip").fill("12")
    expect(page.locator(".stage path.found")).to_have_attribute("d", "M68 40l40 0 0 40-40 0z")
    expect(page.locator(".stage circle")).to_have_count(0)
    page.get_by_label("Moment in the clip").fill("22")
    expect(page.locator(".stage circle.hit, .stage circle.stray")).to_have_count(2)
    expect(page.locator(".stage path.found")).to_have_count(0)
    assert axe(page) == []
    person.button("Play").press("Space")
    expect(page.locator(".stage path.found")).to_have_count(1)
    assert person.leave_feedback().split("\n")[:3] == ["Found: 1", "Missed: 1", "False alarms: 1"]
    person.sees("Second test")
