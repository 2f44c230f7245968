"""The reader's pages in a study that differs from the paper's.

{teaching} is the number of teaching frames, and {days} the wait.
"""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

TEXTS = {
    # survey/studies/default_texts.py joins these into the texts that a researcher can edit.
    "parts": {
        "title_without_points": _("Polyp assessment study"),
        # These stand for {task}, {prompts} and {later} in the other texts.
        "task": {
            "points": _("find {targets}"),
            "rating": _("recognise {targets}"),
            "diagnosis": _("diagnose {targets}"),
            "points_diagnosis": _("find and diagnose {targets}"),
            "rating_diagnosis": _("recognise and diagnose {targets}"),
        },
        "prompts": {
            "boxes": _("green boxes"),
            "heat map": _("a green and yellow overlay"),
        },
        "later": {
            "none": _("straight afterwards"),
            "days": lambda n: ngettext("a day later", "{days} days later", n.days),
        },
        "purpose": {
            "single": _("We are measuring how well endoscopists {task} in single colonoscopy images."),
            "crossover": _(
                "We are measuring whether artificial intelligence (AI) helps endoscopists {task} in single "
                "colonoscopy images. You read the images in two rounds, one with the AI's suggestions and one "
                "without, in an order drawn at random. The second round opens {later}, at the same link."
            ),
            "second-look": _(
                "We are measuring whether artificial intelligence (AI) helps endoscopists {task} in single "
                "colonoscopy images. You see each image twice in a row: first alone, then with the AI's suggestions. "
                "We keep both answers."
            ),
            "training": _(
                "We are measuring whether a short training helps endoscopists {task} in single colonoscopy images. "
                "You take a test, then see teaching images with their right answers. A second test opens {later}, at "
                "the same link."
            ),
        },
        "steps": {
            "mark": _("**Click or tap each {target}** once. Some images have none."),
            "next": _(
                "Press **Next** when you are done, or if you see none. After "
                "**{seconds} seconds** the image disappears."
            ),
            "limit": lambda n: ngettext(
                "You can leave **one mark**. Another replaces it, and **Undo** takes it back.",
                "You can leave up to **{points} marks**. One more replaces your first, "
                "and **Undo** takes back your last.",
                n.points,
            ),
            "look": _(
                "**Look at each image**, and press **Next** when you have seen enough. After **{seconds} seconds** "
                "it disappears."
            ),
            "point": _("With the image covered, say **how sure you are of each mark**."),
            "frame": _("With the image covered, say **how likely it is that it showed {targets}**."),
            "diagnosis": _(
                "Then give your **diagnosis** within **{diagnosis_seconds} seconds**, and say whether your "
                "confidence is high or low."
            ),
            "keys": _("Answer with a tap or a number key. **Back** corrects a slip."),
        },
        "closing": {
            "single": _("While you read, you will not be told whether you were right."),
            "crossover": _(
                "In one of the two rounds, an AI shows what it takes for {targets} with {prompts}. The AI can be "
                "wrong. While you read, you will not be told whether you were right."
            ),
            "second-look": _(
                "After each answer, the same image returns with an AI's suggestions, as {prompts}. The AI can be "
                "wrong. Keep your answer or change it. While you read, you will not be told whether you were right."
            ),
            "training": _(
                "Each teaching image is followed by its right answer. In the two tests, you will not be told whether "
                "you were right."
            ),
        },
    },
    # Each of these replaces texts of `reader` where its name applies.
    "where": {
        "crossover": {
            "facts": {
                "frames_unit": _("images in each of 2 rounds"),
            },
        },
        "second-look": {
            "facts": {
                "frames_unit": _("images, each seen twice"),
                "seconds_unit": _("a look, at most"),
            },
        },
        "training": {
            "facts": {
                "frames": "{shown}",
                "frames_unit": _("images in 3 parts"),
            },
        },
        "wait": {
            "facts": {
                "minutes_unit": _("today, and {later_minutes} min {later}"),
            },
        },
        "rounds": {
            "live": {
                "received": _("Answers that we have from you: {n}."),
            },
        },
        "no_points": {
            "live": {
                "practice_hint": _("Practice: look at the image, then press Next"),
            },
        },
        "diagnosis_alone": {
            "welcome": {
                "title": _("What is your diagnosis?"),
            },
        },
    },
    # Without a time limit, these replace the texts that name one. Clips take only the diagnosis.
    "untimed": {
        "parts": {
            "steps": {
                "next": _("Press **Next** when you are done, or if you see none. There is no time limit."),
                "look": _(
                    "**Look at each image**, and press **Next** when you have seen enough. There is no time limit."
                ),
                "diagnosis": _(
                    "Then give your **diagnosis**, and say whether your confidence is high or low."
                ),
            },
        },
        "facts": {
            "seconds": _("No limit"),
            "seconds_unit": _("on your time"),
        },
        "ready": {
            "text": _("{frames} images follow, with no time limit. From here on your answers count."),
        },
        "round": {
            "unaided": {
                "text": _("{frames} images follow, with no time limit. You read them on your own."),
            },
            "aided": {
                "text": _(
                    "{frames} images follow, with no time limit. An AI shows what it takes for {targets} with "
                    "{prompts}. The AI can be wrong."
                ),
            },
            "second-look": {
                "text": _(
                    "{frames} images follow, with no time limit. After your answer, each returns with the AI's "
                    "suggestions, as {prompts}. The AI can be wrong."
                ),
            },
            "pretest": {
                "text": _(
                    "{frames} images follow, with no time limit. You will not see the right answers in this part."
                ),
            },
            "posttest": {
                "text": _(
                    "{frames} images follow, with no time limit. You will not see the right answers in this part."
                ),
            },
        },
        "live": {
            "paused": _("Paused. You can go on where you were."),
        },
    },
    "round": {
        "ai": _("AI"),
        "you": _("Your mark"),
        "counts": _("Your answers count."),
        "unaided": {
            "title": _("Without AI"),
            "text": _("{frames} images follow, for up to {seconds} seconds each. You read them on your own."),
        },
        "aided": {
            "title": _("With AI"),
            "text": _(
                "{frames} images follow, for up to {seconds} seconds each. An AI shows what it takes for {targets} "
                "with {prompts}. The AI can be wrong."
            ),
            "points": _(
                "Its suggestions are not your marks: mark each {target} yourself, "
                "whether or not the AI shows it."
            ),
        },
        "second-look": {
            "title": _("First on your own, then with AI"),
            "text": _(
                "{frames} images follow. After your answer, each returns with the AI's suggestions, as {prompts}. "
                "The AI can be wrong. Each look lasts up to {seconds} seconds."
            ),
            "points": _(
                "Your marks return too. Click or tap to add one, or press Remove to take one away. "
                "Press Next to keep them."
            ),
        },
        "pretest": {
            "title": _("First test"),
            "text": _(
                "{frames} images follow, for up to {seconds} seconds each. You will not see the right answers in "
                "this part."
            ),
        },
        "teaching": {
            "title": _("Teaching"),
            "text": _(
                "{teaching} other images follow. Answer as before. After each, you see the right answer for as long "
                "as you like. This part is not scored."
            ),
        },
        "posttest": {
            "title": _("Second test"),
            "text": _(
                "{frames} images follow, for up to {seconds} seconds each. You will not see the right answers in "
                "this part."
            ),
        },
    },
    "wait": {
        "title": _("Thank you. One round to go"),
        "text": _("Your answers so far are saved. You can close this page. Your next round opens on"),
        "keep": _("To come back, you need your personal link, below. The calendar entry holds it too."),
        "calendar": _("Add to my calendar"),
        "skip": _("Skip the wait (pilot only)"),
    },
    "panels": {
        "back": _("Back"),
        "some": _("With AI"),
        "none": _("The AI found nothing"),
        "edit": _("Tap to add a mark"),
        "remove": _("Remove"),
        "which": _("Tap the mark to remove"),
        "replace": _("A new mark replaces your first"),
        "marks": _("Your marks"),
        "feedback": _("The image with its right answer"),
    },
    "live": {
        "round": _("Round {n} of {total}"),
        "next_round": _("next round from {when}"),
        "paused_question": _("Paused. The questions on this image come next."),
        "rate_point": _("How sure are you of this mark?"),
        "rate_point_low": _("Very unsure"),
        "rate_point_high": _("Certain"),
        "which_mark": _("Mark {n} of {total}."),
        "rate_frame": _("How likely is it that this image showed {targets}?"),
        "rate_frame_low": _("Certainly not"),
        "rate_frame_high": _("Certainly"),
        "diagnosis": _("What is your diagnosis?"),
        "confidence": _("How confident are you of your diagnosis?"),
        "high": _("High confidence"),
        "low": _("Low confidence"),
        "time_up": _("Time is up"),
        "keep": _("Keep as before: {answers}"),
        "moment": _("One moment…"),
        "awaiting_prompts": _(
            "Paused. The AI's suggestions need a connection. Your answer is safe, and we keep trying."
        ),
        "awaiting_feedback": _(
            "Paused. The right answer needs a connection. Your answer is safe, and the reading goes on by itself "
            "once you are online."
        ),
        "feedback": _("Feedback"),
        "found": _("Found: {n}"),
        "missed": _("Missed: {n}"),
        "outlined": _("Outlined {targets}: {n}"),
        "stray": _("Marks on no {target}: {n}"),
        "no_lesion": _("This image shows no {targets}."),
        "right": _("Your diagnosis was right: {truth}."),
        "wrong": _("The diagnosis is {truth}. You answered {given}."),
        "unanswered": _("The diagnosis is {truth}. Your time ran out."),
        "not_skipped": _("We cannot reach the study. Please check your connection and try again."),
    },
}
