"""A reading with no time limit and no calibration."""

from playwright.sync_api import expect

# Repaints go on as ever, but each is said to be a second after the last.
HURRY = """() => {
    const repaint = requestAnimationFrame, now = performance.now.bind(performance);
    let ahead = 0;
    window.hurry = false;
    performance.now = () => now() + ahead;
    window.requestAnimationFrame = (then) => repaint((time) => then(time + (ahead += window.hurry ? 1000 : 0)));
}"""


def test_there_is_no_clock_and_a_long_break_is_not_counted(study, newcomer):
    study.calibrates = False
    study.save()
    study.conditions.update(timed=False, seconds=1)
    person = newcomer()
    page = person.page
    page.add_init_script(f"({HURRY})()")
    person.get_ready(takes_points=False).press("Start")
    person.wait_for(1)
    expect(page.get_by_role("timer")).to_be_hidden()
    person.mark(100, 100)
    page.evaluate("hurry = true")
    person.sees("Still there?")
    expect(person.frame).to_be_hidden()
    page.wait_for_timeout(300)
    page.reload()
    person.press("Continue")
    person.wait_for(1)
    expect(person.marks).to_have_count(1)
    person.press("Next")

    (trial,) = person.trials(1)
    assert (trial.ended, len(trial.points)) == ("next", 1)
    assert 120_000 < trial.visible_ms < 135_000
    assert not study.calibration_runs.exists()
