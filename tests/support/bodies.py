"""What the reader's page sends. It needs no Django, so any client can use it."""

import secrets

from scoring.rules.calibration import CARDS
from scoring.rules.points import live_points, point_fields, points_left

EQUIPMENT = {
    "screen": [1920, 1080],
    "viewport": [1900, 950],
    "pixel_ratio": 1,
    "pointer": "fine",
    "browser": "simulated",
    "suggested": "desktop",
}


def click(x, y, t=100):
    return {"type": "click", "t": t, "x": x, "y": y, "pointer": "mouse"}


def sitting(device="desktop"):
    return {"key": secrets.token_hex(16), "device": device, "equipment": EQUIPMENT}


def start_body(experience=">1000", device="desktop"):
    return {
        "consent": True,
        "language": "en",
        "answers": {"experience": experience},
        "sitting": sitting(device),
    }


def calibration_body(device="desktop", offset=(0, 0), **browser):
    cards = [
        {"shown": [800, 450], "events": [click(x + offset[0], y + offset[1]) for x, y in card.crosses]}
        for card in CARDS
    ]
    return {**sitting(device), **browser, "cards": cards}


def kept(x, y):
    return {"type": "kept", "t": 0, "x": x, "y": y}


def answers_body(rating=None, diagnosis=..., confidence="high", diagnosis_ms=1500):
    """`rating` is the frame's, or a list with each point's. A diagnosis of None timed out."""
    if isinstance(rating, list):
        answers = [
            {"question": "rating", "point": at, "value": one, "ms": 800} for at, one in enumerate(rating)
        ]
    else:
        answers = [] if rating is None else [{"question": "rating", "value": rating, "ms": 800}]
    if diagnosis is not ...:
        answers.append({"question": "diagnosis", "value": diagnosis, "ms": diagnosis_ms})
    if diagnosis not in (..., None):
        answers.append({"question": "confidence", "value": confidence, "ms": 600})
    return answers


def second_look_body(position, first, points, **changes):
    """The events that turn the points of the first look into these."""
    first, points = ([tuple(point) for point in own] for own in (first, points))
    events = [
        *(kept(*point) for point in first),
        *({"type": "remove", "t": 50, "x": x, "y": y} for x, y in first if (x, y) not in points),
        *(click(*point) for point in points if point not in first),
    ]
    return trial_body(position, events=events, points=points_left(events, 3), **changes)


def clip_body(position, timing, points=None, first=(), limit=0, **changes):
    """A clip that played to its end. Points are x, y and video frame, and `first` are those of a first look."""
    first = [tuple(point) for point in first]
    points = first if points is None else [tuple(point) for point in points]
    acts = [("remove", point) for point in first if point not in points]
    acts += [("click", point) for point in points if point not in first]
    events = [{"type": "kept", "t": 0, **point_fields(point)} for point in first] + [
        {"type": kind, "t": round(1000 * timing.starts[point[2]].item(), 1), **point_fields(point)}
        for kind, point in sorted(acts, key=lambda act: act[1][2])
    ]
    played = {
        "events": events,
        "points": points_left(events, limit),
        "visible_ms": 1000 * timing.seconds,
        "ended": "timeout",
        "playback": {"stalls": 0, "shown": timing.length, "dropped": 0},
    }
    return trial_body(position, **played | changes)


def trial_body(position, clicks=(), **changes):
    return {
        "position": position,
        "device": "desktop",
        "events": [click(*point) for point in clicks],
        "points": live_points(clicks, 3),
        "visible_ms": 2500.5,
        "ended": "next",
        "shown": [1280, 720],
        "interruptions": [],
        **changes,
    }
