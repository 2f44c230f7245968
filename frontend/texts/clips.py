"""What a study of clips says in place of `reader` and `designs`.

{seconds} is the clips' mean length, and {megabytes} all that a reader downloads.
"""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

TEXTS = {
    "synthetic": _("Demo study with synthetic video"),
    "stepper": {
        "images": _("Clips"),
    },
    "download": _(
        "The study downloads about {megabytes} MB of video in all. If your mobile data is limited, use Wi-Fi."
    ),
    "parts": {
        "purpose": {
            "single": _("We are measuring how well endoscopists {task} in colonoscopy video clips."),
            "crossover": _(
                "We are measuring whether artificial intelligence (AI) helps endoscopists {task} in colonoscopy "
                "video clips. You watch the clips in two rounds, one with the AI's suggestions and one without, in "
                "an order drawn at random. The second round opens {later}, at the same link."
            ),
            "second-look": _(
                "We are measuring whether artificial intelligence (AI) helps endoscopists {task} in colonoscopy "
                "video clips. You watch each clip twice in a row: first alone, then with the AI's suggestions. We "
                "keep both answers."
            ),
            "training": _(
                "We are measuring whether a short training helps endoscopists {task} in colonoscopy video clips. You "
                "take a test, then watch teaching clips with their right answers. A second test opens {later}, at "
                "the same link."
            ),
        },
        "steps": {
            "mark": _(
                "**Click or tap each {target} as soon as you see it.** Once is enough. Some clips have none."
            ),
            "next": _("Each clip **plays to its end**, with no sound. You cannot pause it or go back."),
            "limit": lambda n: ngettext(
                "Your mark shows briefly. You can leave **one mark**. Another replaces it.",
                "Your mark shows briefly. You can leave up to **{points} marks**. One "
                "more replaces your first.",
                n.points,
            ),
            "no_limit": _("Your mark shows briefly, and still counts when it has gone."),
            "look": _(
                "**Watch each clip.** It plays to its end, with no sound. You cannot pause it or go back."
            ),
            "point": _(
                "After the clip, say **how sure you are of each mark**. You are shown "
                "where and when you made it."
            ),
            "frame": _("After the clip, say **how likely it is that it showed {targets}**."),
        },
        "closing": {
            "second-look": _(
                "After each answer, the same clip plays again with an AI's suggestions, as {prompts}. The AI can be "
                "wrong. Keep your answer or change it. While you read, you will not be told whether you were right."
            ),
            "training": _(
                "Each teaching clip then plays again with its right answer. In the two tests, you will not be told "
                "whether you were right."
            ),
        },
    },
    "facts": {
        "frames_unit": _("video clips"),
        "seconds_unit": _("each, on average"),
    },
    "where": {
        "crossover": {
            "facts": {
                "frames_unit": _("clips in each of 2 rounds"),
            },
        },
        "second-look": {
            "facts": {
                "frames_unit": _("clips, each seen twice"),
                "seconds_unit": _("each, on average"),
            },
        },
        "training": {
            "facts": {
                "frames_unit": _("clips in 3 parts"),
            },
        },
        "no_points": {
            "live": {
                "practice_hint": _("Practice: watch the clip to its end"),
            },
        },
    },
    "instructions": {
        "turn": _("Turn your phone sideways for larger video."),
        "dark_mode": _(
            "This browser's dark mode can change the video. If it is on, please "
            "turn it off in the browser's menu."
        ),
        "start": _("Try a practice clip"),
    },
    "calibration": {
        "text": _(
            "Click or tap the centre of each white cross. There are four black screens with three crosses each, "
            "and no time limit."
        ),
    },
    "ready": {
        "text": _(
            "{frames} clips follow, of {seconds} seconds on average. Each plays once. From here on your answers "
            "count."
        ),
    },
    "unplayable": {
        "title": _("This browser cannot play the clips"),
        "text": _("Please open your link in an up-to-date Chrome, Safari, Edge or Firefox."),
    },
    "viewer": {
        "frame": _("Study clip"),
    },
    "practised": {
        "text": _("The study's clips work in the same way."),
    },
    "round": {
        "unaided": {
            "text": _("{frames} clips follow, of {seconds} seconds on average. You watch them on your own."),
        },
        "aided": {
            "text": _(
                "{frames} clips follow, of {seconds} seconds on average. An AI shows what it takes for {targets} "
                "with {prompts}. The AI can be wrong."
            ),
        },
        "second-look": {
            "text": _(
                "{frames} clips follow, of {seconds} seconds on average. After your answer, each plays again with "
                "the AI's suggestions, as {prompts}. The AI can be wrong."
            ),
            "points": _(
                "Your marks return too, each at its moment. To keep them, just watch. Click or tap to add one, "
                "or press Remove while one shows to take it away."
            ),
        },
        "pretest": {
            "text": _(
                "{frames} clips follow, of {seconds} seconds on average. You will not "
                "see the right answers in this part."
            ),
        },
        "teaching": {
            "text": _(
                "{teaching} other clips follow. Answer as before. Each then plays again with the right answer, as "
                "often as you like. This part is not scored."
            ),
        },
        "posttest": {
            "text": _(
                "{frames} clips follow, of {seconds} seconds on average. You will not "
                "see the right answers in this part."
            ),
        },
    },
    "panels": {
        "seek": _("Moment in the clip"),
        "feedback": _("The clip with its right answer"),
    },
    "live": {
        "practice_hint": _("Practice: mark each {target} as soon as you see it"),
        "loading": _("Loading the clip…"),
        "loading_clip": _("Loading the clip… {percent}%"),
        "clip_size": _(
            "About {size} MB of video is still to download. If your mobile data is limited, use Wi-Fi."
        ),
        "not_playing": _(
            "The clip does not play. Please try again, or open your link in "
            "another browser. Your answers are safe."
        ),
        "not_loading": _(
            "The clip cannot be loaded. Please check your connection. Your answers "
            "are safe, and we keep trying."
        ),
        "paused": _("Paused. This clip has {n} s left."),
        "resume_at": _("Welcome back. You are at clip {n} of {total}."),
        "received": _("We have your answers to {n} of {total} clips."),
        "reached": _("stopped at clip {n} of {total}"),
        "not_reached": _("stopped before the clips"),
        "paused_question": _("Paused. The questions on this clip come next."),
        "rate_frame": _("How likely is it that this clip showed {targets}?"),
        "no_lesion": _("This clip shows no {targets}."),
        "mark_at": _("{n} of {total}: your mark at {from} s."),
        "marks_at": _("{n} of {total}: your {marks} marks from {from} to {to} s."),
        "rate_points": _("How sure are you of these marks?"),
        "stray": _("False alarms: {n}"),
        "play": _("Play"),
        "pause": _("Pause"),
        "clip_ready": _("The clip has arrived."),
    },
    # These replace texts of `mail`.
    "mail": {
        "shown": {
            "stimuli": _("short video clips"),
            "download": _(" The clips come to about {megabytes} MB, so Wi-Fi is best."),
        },
        "aim": {
            "locating": _("find {targets} in colonoscopy video"),
            "assessing": _("assess colonoscopy video"),
        },
        "design": {
            "crossover": _(
                " We then ask you to watch them once more. One of the two rounds is with the help of AI."
            ),
            "training": _(" Between two tests, teaching clips show you the right answer."),
        },
    },
}
