"""A clip is shown only when it is whole, and only by a browser that can play it."""

from playwright.sync_api import expect

from survey.readings.inviting import invite
from survey.readings.models import Trial
from survey.studies.models import Stimulus
from tests.support.numbered_clips import make_numbered_study


def ranges_asked(person):
    asked = []

    def note(request):
        if "/clips/" in request.url and "range" in request.headers:
            asked.append((int(request.url.split("/")[-1]), request.headers["range"]))

    person.page.on("request", note)
    return asked


def test_a_download_goes_on_where_it_broke(viewer, clip):
    person, half = viewer([clip(0.4)]), clip(0.4).video.stat().st_size // 2
    asked, held = ranges_asked(person), []

    def break_off(route):
        whole = route.fetch()
        route.fulfill(response=whole, body=whole.body()[:half])

    def portal(route):
        route.fulfill(content_type="text/html", body="<h1>Accept the terms of the guest network</h1>")

    faults = iter([break_off, portal, held.append])
    person.page.route("**/clips/1", lambda route: next(faults)(route))
    person.open().sees("MB of video is still to download")
    assert asked == []
    person.press("Continue")
    person.sees(f"Loading the clip… {100 * half // clip(0.4).video.stat().st_size}%")
    expect(person.frame).to_be_hidden()
    person.wait_until(lambda: held)[0].continue_()
    person.press("Continue")
    assert person.trials(1)[0].playback["shown"]
    assert asked == [(1, "bytes=0-"), (1, f"bytes={half}-"), (1, f"bytes={half}-")]


def test_mobile_data_is_asked_about_and_large_clips_are_held_two_at_a_time(viewer, clip):
    person = viewer([clip(0.4)] * 3)
    Stimulus.objects.update(video_bytes=100_000_000)
    person.page.add_init_script(
        "Object.defineProperty(navigator, 'connection', { value: { type: 'cellular' } })"
    )
    # As some proxies do.
    person.page.route("**/clips/2", lambda route: route.continue_(headers={"accept": "*/*"}))
    asked = ranges_asked(person)
    person.open().press("Continue")
    person.sees("About 300 MB")
    assert asked == []
    person.press("Continue")
    person.sees("You are at clip 1")
    person.page.wait_for_timeout(500)
    assert [position for position, _ in asked if position == 3] == []
    person.press("Continue")
    assert len(person.trials(3)) == 3


def test_a_browser_without_the_codec_is_told_before_it_takes_part(viewer, clip):
    person = viewer(invitation=invite(make_numbered_study([clip(0.4)]), 1)[0])
    person.page.add_init_script("HTMLMediaElement.prototype.canPlayType = () => ''")
    person.open().sees("This browser cannot play the clips")
    assert person.page.get_by_role("button").count() == 0


def test_a_clip_that_draws_nothing_is_no_trial(viewer, clip):
    person = viewer([clip(0.4)])
    person.page.add_init_script("CanvasRenderingContext2D.prototype.drawImage = () => {}")
    person.open().come_back().sees("Paused")
    assert person.page.evaluate("shown") == []
    assert not Trial.objects.exists()
