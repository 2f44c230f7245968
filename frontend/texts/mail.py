"""Mail, and the page for opting out of it. A paragraph is one line, because mail programs wrap it better."""

from django.utils.translation import gettext_lazy as _

TEXTS = {
    "nameless": _("colleague"),
    "footer": _("To get no more email about this study, open:"),
    # These fill {aim}, {design}, {later}, {back}, {stimuli} and {download} before a researcher sees the text.
    "shown": {
        "stimuli": _("images"),
        "download": "",
    },
    "aim": {
        "locating": _("locate {targets} in still images"),
        "assessing": _("assess still images"),
    },
    "design": {
        "crossover": _(
            " We then ask you to see them once more. One of the two rounds is with the help of AI."
        ),
        "second-look": _(" After each answer you see what an AI found, and may change your mind."),
        "training": _(" Between two tests, teaching images show you the right answer."),
    },
    "wait": {
        "later": _(" The last round is on a later day."),
        "back": _(" If you were waiting for your last round, it is now open."),
    },
    "invitation": {
        "subject": _("Invitation: {title}"),
        "text": _(
            "Dear {name},\n\n"
            'We invite you to take part in "{title}", a study of how well endoscopists {aim}.\n\n'
            "You will see {frames} {stimuli}. It takes about {minutes} minutes on a computer, tablet or phone, "
            "with nothing to install.{design}{later}{download}\n\n"
            "Start here:\n"
            "{link}\n\n"
            "This link is yours alone, so please do not forward it. Taking part is voluntary.\n\n"
            "Thank you,\n"
            "The study team"
        ),
    },
    "reminder": {
        "subject": _("Reminder: {title}"),
        "text": _(
            "Dear {name},\n\n"
            'There is still time to take part in "{title}". It takes about {minutes} minutes. If you have '
            "already started, you will continue where you left off.{back}\n\n"
            "Your link:\n"
            "{link}\n\n"
            "This link is yours alone, so please do not forward it. Taking part is voluntary.\n\n"
            "Thank you,\n"
            "The study team"
        ),
    },
    "round": {
        "subject": _("Your last round is open: {title}"),
        "text": _(
            "Dear {name},\n\n"
            'Thank you for your answers so far in "{title}". The last round is now open. It takes about '
            "{minutes} minutes, and we need it to compare with your first. If you can, please use the same "
            "device as before.\n\n"
            "Continue here:\n"
            "{link}\n\n"
            "This link is yours alone, so please do not forward it. Taking part is voluntary.\n\n"
            "Thank you,\n"
            "The study team"
        ),
    },
    "feedback": {
        "subject": _("Your result: {title}"),
        "text": _(
            "Dear {name},\n\n"
            'Thank you for taking part in "{title}". The study has ended, and you can now see how you did.\n\n'
            "Your result:\n"
            "{link}\n\n"
            "This link is yours alone, so please do not forward it.\n\n"
            "Thank you,\n"
            "The study team"
        ),
    },
    "opt_out": {
        "ask": {
            "title": _("Stop these emails"),
            "text": _(
                "Confirm below to stop all email about this study. Any answers that you gave stay as they are."
            ),
            "confirm": _("I want no more email about this study"),
            "button": _("Stop the emails"),
        },
        "done": {
            "title": _("You will get no more email"),
            "text": _("We will not write to you again about this study. You can close this page."),
        },
        "unknown": {
            "title": _("This link is not recognised"),
            "text": _(
                "Check that you copied all of it. You can also reply to the email and "
                "ask to be taken off the list."
            ),
        },
    },
}
