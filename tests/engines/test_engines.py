"""The reader's path, and the outline editor, in Firefox and in WebKit. One file, so that each browser starts once."""

import numpy as np
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from scoring.rules.calibration import CARDS
from scoring.rules.outlines import inside
from survey.experts.links import add_expert
from survey.experts.models import Drawing
from survey.readings.inviting import invite
from survey.readings.models import CalibrationRun, Reading, Trial
from survey.results.facts import gather
from survey.studies.masks import labels_of
from tests.support.agreeing import make_bare_study
from tests.support.numbered_clips import LOG_SHOWN, make_numbered_study, numbered_clip
from tests.support.outlining import rectangle
from tests.support.protocol import ApiReader
from tests.support.services import wait_until
from tests.support.tasks import DIAGNOSIS, make_design

FRAME = (640, 360)
SMALL_PHONE, ON_ITS_SIDE = (320, 500), (568, 260)

# Anything that sticks out of the window, and any button whose words wrap or touch its edge.
MISFITS = """
    const faults = document.documentElement.scrollWidth > innerWidth ? ["scrolls sideways"] : [];
    for (const one of document.querySelectorAll("#bar > :not(.gap), #cover > *, #hint")) {
        if (!one.offsetWidth) continue;
        const box = one.getBoundingClientRect();
        const room = one.parentElement.getBoundingClientRect();
        if (box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > room.bottom)
            faults.push(`cut off: ${one.textContent}`);
        if (one.tagName !== "BUTTON") continue;
        const words = document.createRange();
        words.selectNodeContents(one);
        const text = words.getBoundingClientRect();
        if (words.getClientRects().length > 1 || text.left < box.left + 3 || text.right > box.right - 3)
            faults.push(`tight: ${one.textContent}`);
    }
    return faults;
"""
NOTE_CLICKS = """
    document.querySelector("#frame").onpointerdown = ({ timeStamp }) => {
        const before = window.shown.filter((_, at) => window.shownAt[at] <= timeStamp + 1);
        window.atClick = [before.at(-2) ?? before[0], before.at(-1)];
    };
"""


def pixels_off(trial, shares):
    return np.hypot(*((np.array(trial.points) / FRAME - shares) * (trial.shown_width, trial.shown_height)).T)


def come_back(reader, word="Continue"):
    wait_until(lambda: reader.run("return !document.querySelector('#device').hidden"), "the device screen")
    reader.press(word)
    wait_until(lambda: reader.run("return document.querySelector('#cover button').offsetWidth"), "the cover")


def look_a_second(reader):
    """A reading with only hasty frames is excluded, and its calibration with it."""
    wait_until(lambda: reader.run("return document.querySelector('#seconds').textContent < 120"), "a second")


def prepare(reader):
    reader.sees("Agree and continue")
    reader.photograph("consent")
    reader.press("Agree and continue")
    reader.press("More than 1,000")
    reader.photograph("questions")
    reader.press("Continue")
    reader.press("Try a practice image")
    reader.wait_for("Practice")
    reader.mark(reader.frame_box(), 0.5, 0.5)
    reader.photograph("practice")
    reader.on_frame(lambda: reader.press("Next"))
    reader.press("Start the check")
    for number, card in enumerate(CARDS, 1):
        reader.wait_for(f"{number} of")
        box = reader.frame_box()
        for cross in card.crosses:
            reader.mark(box, *np.divide(cross, card.size))
    reader.press("Start")
    return box[2] / card.size[0]


def test_from_consent_to_thanks(reader, study):
    reader.open(invite(study, 1)[0].get_absolute_url())
    card_scale = prepare(reader)

    reader.wait_for("1 of")
    box = reader.painted_box()
    first = [reader.mark(box, *at) for at in [(0.5, 0.5), (0.01, 0.02), (0.99, 0.98), (0.3, 0.7)]]
    assert len(reader.viewer()["marks"]) == 3
    reader.on_frame(lambda: reader.press("Undo"))
    reader.on_frame(lambda: reader.press("Next"))

    reader.wait_for("2 of")
    second = [reader.mark(box, 0.25, 0.25)]
    look_a_second(reader)
    reader.driver.refresh()
    reader.sees("You are at image 2 of 4")
    assert not reader.viewer()["shown"]
    reader.press("Continue")
    reader.wait_for("2 of")
    second.append(reader.mark(box, 0.75, 0.25))
    reader.on_frame(lambda: reader.press("Next"))

    reader.resize(844, 390)
    # WebKit's driver turns a touch into a mouse click.
    reader.pointer = "touch" if reader.driver.name == "firefox" else "mouse"
    reader.wait_for("3 of")
    box = reader.painted_box()
    third = [reader.mark(box, *at) for at in [(0.02, 0.97), (0.6, 0.4), (0.4, 0.6)]]
    reader.photograph("phone")
    look_a_second(reader)
    reader.on_frame(lambda: reader.press("Undo"))
    reader.on_frame(lambda: reader.press("Next"))
    reader.wait_for("4 of")
    look_a_second(reader)
    reader.on_frame(lambda: reader.press("Next"))
    reader.sees("Thank you")
    reader.photograph("thanks")

    reading, trials = Reading.objects.get(), reader.trials(4)
    assert (reading.participant.answers, reading.participant.browsers.count()) == ({"experience": ">1000"}, 1)
    assert [trial.stimulus_id for trial in trials] == reading.order
    for trial, shares in zip(trials, (first[1:3], second, third[:2]), strict=False):
        assert len(trial.points) == 2
        assert pixels_off(trial, shares).max() < 1
    assert trials[3].points == []
    assert [event["type"] for event in trials[0].events] == ["click"] * 4 + ["undo"]
    assert {event["pointer"] for event in trials[2].events[:3]} == {reader.pointer}
    (reload,) = (pause for pause in trials[1].interruptions if pause["kind"] == "reopened")
    assert trials[1].visible_ms > reload["t"] >= 1000
    assert CalibrationRun.objects.get().browser.participant == reading.participant
    aims = gather(study)[0].runs[0].aims
    assert [aim.outcome for aim in aims] == ["hit"] * 12
    assert max(aim.error for aim in aims) * card_scale < 1
    assert reader.run("return localStorage.length") == 0


def test_a_frame_times_out_and_the_next_follows(reader, study):
    study.conditions.update(seconds=1)
    reader.open(ApiReader(study).begin().read({}, 2).link)
    come_back(reader)
    reader.press("Continue")

    def thanked():
        if reader.viewer()["paused"]:
            reader.press("Continue")
        return "Thank you" in reader.run("return document.body.innerText")

    wait_until(thanked, "the thanks")
    timed_out = reader.trials(4)[2:]
    assert [(trial.ended, trial.events) for trial in timed_out] == [("timeout", [])] * 2
    assert min(trial.visible_ms for trial in timed_out) >= 900


def test_a_second_look_with_questions(reader, tmp_path):
    study = make_design(tmp_path, "second-look", slug="second", rating="point", **DIAGNOSIS)
    lesion = study.frames.get(name="polyp-one").id
    api = ApiReader(study).begin()
    number = api.reading.order.index(lesion) + 1
    reader.open(api.read(frames=2 * number - 2).link)
    reader.sees("What are you using")
    reader.press("Continue")
    reader.press("Start" if number == 1 else "Continue")
    reader.wait_for(f"{number} of")
    box = reader.frame_box()
    kept = [reader.mark(box, *at) for at in [(0.8, 0.2), (0.6, 0.7)]][1:]
    reader.on_frame(lambda: reader.press("Next"))
    reader.choose(("Mark 1", "2"), ("Mark 2", "4"), ("What is", "1Adenoma"), ("How confident", "1High"))

    reader.wait_for(f"{number} of")
    reader.photograph("second-look")

    def green_box():
        pixels = np.asarray(reader.screenshot()).astype(int)
        rows, columns = np.nonzero((pixels[..., 1] > 230) & (pixels[..., 2] < 110))
        return rows.size and [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]

    region = np.array([128, 144, 192, 216]) * box[2] / FRAME[0] + box[:2] * 2
    assert np.allclose(wait_until(green_box, "the prompt"), np.add(region, [-7, -7, 7, 7]), atol=1.5)
    reader.press("Remove")
    reader.mark(box, 0.8, 0.2)
    kept.append(reader.mark(box, 0.25, 0.5))
    reader.on_frame(lambda: reader.press("Next"))
    reader.choose(("Mark 1", "Keep"), ("Mark 2", "5"), ("What is", "Keep"))
    aided = wait_until(lambda: api.readings[1].trials.filter(stimulus=lesion).first(), "the aided trial")
    assert pixels_off(aided, kept).max() < 1
    assert [answer["value"] for answer in aided.answers] == [4, 5, "adenoma", "high"]


def test_spanish_fits_a_small_phone_both_ways_up(reader, study):
    def check(name):
        for size in (ON_ITS_SIDE, SMALL_PHONE):
            reader.resize_frame(*size)
            reader.photograph(f"es-{name}-{size[0]}")
            assert reader.run(MISFITS) == [], (name, size)

    reader.open_framed(invite(study, 1)[0].get_absolute_url() + "?lang=es", *SMALL_PHONE)
    reader.sees("Aceptar y continuar")
    check("consent")
    reader.press("Aceptar y continuar")
    reader.press("Más de 1000")
    check("questions")
    reader.press("Continuar")
    reader.press("Hacer una práctica")
    reader.wait_for("Práctica")
    check("practice")

    reader.open_framed(ApiReader(study).begin().link + "?lang=es", *SMALL_PHONE)
    come_back(reader, "Continuar")
    # The widest counter that a study is likely to need.
    reader.run("document.querySelector('#count').textContent = '888 de 888'")
    check("paused")


def test_an_open_link_remembers_a_reading_until_the_browser_is_handed_over(reader, study):
    channel = study.channels.create(name="Congress")
    reader.open(channel.get_absolute_url())
    for words in ("Agree and continue", "More than 1,000", "Continue", "Copy my link"):
        reader.press(words)
    reader.sees("Copied")
    assert reader.run("return location.pathname") == channel.invitations.get().get_absolute_url()
    elsewhere = ApiReader(study, channel.invitations.get()).begin().read({})
    reader.open(channel.get_absolute_url())
    reader.sees("stopped before the images")
    reader.photograph("begun")
    reader.open(elsewhere.link + "withdraw")
    reader.open(elsewhere.link)
    reader.press("Hand over")
    settled = "return !window.left && location.pathname.startsWith('/o/')"
    wait_until(lambda: reader.run(settled), "the open link")
    reader.sees("Agree and continue")
    reader.run("window.left = true; history.back()")
    wait_until(lambda: reader.run(settled), "the open link again")
    assert reader.run("return localStorage.length") == 0


def test_a_script_error_would_be_noticed(reader, study):
    reader.open(invite(study, 1)[0].get_absolute_url())
    reader.sees("Agree and continue")
    reader.run("document.querySelector('#questions').remove()")
    reader.press("Agree and continue")
    assert "null" in wait_until(lambda: reader.errors and reader.errors.pop(), "the error")


def test_an_expert_outlines_a_frame(reader, tmp_path):
    study = make_bare_study(tmp_path, "a", FRAME)
    reader.open(add_expert(study, "Expert A", "test").get_absolute_url())
    reader.press("Start")
    box = wait_until(
        lambda: reader.run("return document.querySelector('#picture img')?.getBoundingClientRect().toJSON()"),
        "the frame",
    )
    traced, clicked = np.array(rectangle(400, 200, 520, 330)), np.array(rectangle(700, 300, 800, 400))
    actions = ActionBuilder(reader.driver, duration=0)
    actions.pointer_action.move_to_location(*traced[0]).pointer_down()
    for spot in traced[1:]:
        actions.pointer_action.move_to_location(*spot).pause(0.05)
    actions.pointer_action.pointer_up()
    actions.perform()
    reader.press("Polygon")
    for spot in [*clicked, clicked[0]]:
        reader.point_at(*spot)
    reader.sees("2 lesions")
    reader.press("Next")
    reader.sees("Thank you")
    on_frame = [(one - (box["x"], box["y"])) * FRAME[0] / box["width"] for one in (traced, clicked)]
    expected = np.any([inside(polygon, FRAME) for polygon in on_frame], 0)
    assert np.array_equal(labels_of(Drawing.objects.get().annotation) > 0, expected)


def test_a_clip_plays_on_after_a_reload_and_its_points_have_their_video_frames(reader, tmp_path):
    study = make_numbered_study([numbered_clip(tmp_path, 10, 4)])
    reader.open(ApiReader(study).begin().invitation.get_absolute_url())
    come_back(reader)
    reader.press("Continue")
    reader.wait_for("1 of")
    reader.driver.refresh()
    reader.sees("You are at clip 1")
    reader.run(LOG_SHOWN + NOTE_CLICKS)
    reader.press("Continue")
    reader.wait_for("1 of")
    left, top, width, height = reader.frame_box()
    reader.point_at(left + width / 4, top + height / 2)
    reader.photograph("clip")
    wait_until(
        lambda: (reader.viewer()["paused"] and reader.press("Continue")) or Trial.objects.exists(), "the end"
    )
    [trial], shown = reader.trials(1), reader.run("return window.shown")
    [(x, y, video_frame)] = trial.points
    assert np.allclose([x, y], [80, 90], atol=1)
    # The log has a picture a moment before the screen does.
    earlier, latest = reader.run("return window.atClick")
    assert earlier - 1 <= video_frame <= latest
    assert 0 < shown[0] < shown[-1] and shown == sorted(shown)
    assert trial.playback["shown"] + trial.playback["dropped"] == 40
