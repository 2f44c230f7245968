"""The reader's pages. {frames}, {seconds}, {points}, {minutes}, {target} and {targets} are the study's."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

TEXTS = {
    "synthetic": _("Demo study with synthetic images"),
    "pilot": _("Pilot run: it will not count"),
    "no_script": _("This study needs JavaScript. Please turn it on, or open the link in another browser."),
    "loading": _("Loading… If nothing happens, reload the page or open the link in an up-to-date browser."),
    "continue": _("Continue"),
    "stepper": {
        "about": _("About"),
        "you": _("You"),
        "practice": _("Practice"),
        "images": _("Images"),
    },
    "study": {
        "title": _("Polyp localisation study"),
        "target": _("polyp"),
        "targets": _("polyps"),
        "information": _(
            "We are measuring how well endoscopists find {targets} in single colonoscopy images. The results set "
            "a baseline that computer-aided detection must reach.\n\n"
            "We store your clicks and their timing, your local hour, your answers to the questions, and your "
            "type of screen and browser. We do not ask for your name, and we do not store your IP address. If we "
            "invited you by email, we can see whether you took part. Results are published without names.\n\n"
            "Taking part is voluntary, and you can stop at any time. Once you begin, your personal link is shown "
            "at the foot of the page. Keep it to finish later, or to withdraw and have your answers erased. "
            "Results that are already published stay as they are.\n"
        ),
        "screened_out": _(
            "From your answer, this study is not meant for you, so it ends here. We are grateful for your time."
        ),
        "consent": _("I have read this information and agree to take part."),
        "thanks": _("All your answers are saved. You can close this page."),
        "instructions": lambda n: ngettext(
            "1. **Click or tap each {target}** once. Some images have none.\n"
            "2. Press **Next** when you are done, or if you see none. After **{seconds} seconds** the next image "
            "comes by itself.\n"
            "3. You can leave **one mark**. Another replaces it, and **Undo** takes it back.\n\n"
            "You will not be told whether you were right.\n",
            "1. **Click or tap each {target}** once. Some images have none.\n"
            "2. Press **Next** when you are done, or if you see none. After **{seconds} seconds** the next image "
            "comes by itself.\n"
            "3. You can leave up to **{points} marks**. One more replaces your first, and **Undo** takes back "
            "your last.\n\n"
            "You will not be told whether you were right.\n",
            n.points,
        ),
    },
    "facts": {
        "frames": "{frames}",
        "frames_unit": _("images"),
        "seconds": _("{seconds} s"),
        "seconds_unit": _("each, at most"),
        "minutes": _("{minutes} min"),
        "minutes_unit": _("in all, roughly"),
    },
    "welcome": {
        "title": _("Can you find the {targets}?"),
        "fields": _("Your link may carry these details, which we store with your answers: {fields}."),
        "agree": _("Agree and continue"),
    },
    "begun": {
        "title": _("Someone has started this study in this browser."),
        "elsewhere": _("If you have started before, use your personal link to finish or to withdraw."),
    },
    "link": {
        "title": _("Your personal link"),
        "text": _("Keep it to finish later, on any device, or to withdraw. Do not share it."),
        "copy": _("Copy my link"),
    },
    "questions": {
        "title": _("About you"),
        "optional": _("optional"),
        "any": _("Tick all that apply."),
        "clear": _("Clear my answer"),
        "specify": _("Please specify"),
        "whole": _("A whole number."),
        "between": _("From {least} to {most}."),
        "least": _("At least {least}."),
        "most": _("At most {most}."),
        "after": _("Before you go"),
        "send": _("Finish"),
        "device": _("What are you using right now?"),
        "device_hint": _("We have selected our best guess. Please correct it if it is wrong."),
    },
    "confirm": {
        "title": _("Please check your answer"),
        "keep": _("That is right"),
        "change": _("Change my answer"),
        "other": _("That was someone else"),
    },
    "screened_out": {
        "title": _("Thank you for your interest"),
        "kept": _("We note which question ended the study, and keep none of your other answers."),
    },
    "experience": {
        "prompt": _("How many colonoscopies have you performed?"),
        "choices": {
            "<200": _("Fewer than 200"),
            "200-1000": _("200 to 1,000"),
            ">1000": _("More than 1,000"),
        },
    },
    "device": {
        "desktop": _("Desktop computer"),
        "laptop": _("Laptop"),
        "tablet": _("Tablet"),
        "phone": _("Phone"),
    },
    "instructions": {
        "title": _("How it works"),
        "turn": _("Turn your phone sideways for a larger image."),
        "dark_mode": _(
            "This browser's dark mode changes the images. If it is on, please turn "
            "it off in the browser's menu."
        ),
        "start": _("Try a practice image"),
    },
    "calibration": {
        "title": _("A quick check of your aim"),
        "text": _(
            "Click or tap the centre of each white cross. There are four black images with three crosses each, "
            "and no time limit."
        ),
        "why": _("This measures how precise your device is, so that near misses are scored fairly."),
        "start": _("Start the check"),
        "again": _("Practise again"),
        "done": _("Your calibration is saved. You can close this page."),
        "another": _("Do another run"),
    },
    "practised": {
        "title": _("That was the practice"),
        "text": _("The study's images work in the same way."),
    },
    "ready": {
        "title": _("Ready for the study"),
        "text": _(
            "{frames} images follow, for up to {seconds} seconds each. From here on your answers count."
        ),
        "start": _("Start"),
    },
    "back": {
        "title": _("Welcome back"),
        "unsent": _(
            "If you got further on another device, open your link there first, while it is online. The other "
            "answers are waiting in it."
        ),
    },
    "saving": {
        "title": _("Saving your answers"),
        "text": _(
            "Please keep this page open. If you must leave, open your link again later on this device."
        ),
    },
    "thanks": {
        "title": _("Thank you"),
        "text": _("All your answers are saved. You can close this page."),
        "hand_over": _("Hand over to the next reader"),
        "shared": _("Is this device shared? Copy your link first: handing over takes it off this page."),
    },
    "result": {
        "link": _("See your result"),
    },
    "calendar": {
        "summary": _("Next round: {title}"),
        "description": _("Your next round is open. This is your personal link:"),
    },
    "next_reader": {
        "title": _("Ready for the next reader"),
        "text": _("To take part, open the link in your own invitation."),
    },
    "elsewhere": {
        "title": _("The study is open in another tab"),
        "text": _("You can close this tab. Nothing is lost."),
        "here": _("Continue here instead"),
    },
    "viewer": {
        "undo": _("Undo"),
        "next": _("Next"),
        "frame": _("Study image"),
        "time": _("Seconds left"),
        "tip": _("To mark, tap briefly without sliding"),
    },
    "unknown": {
        "title": _("This link does not work"),
        "text": _(
            "It may have been cut short when it was copied. Please open it again from your invitation, or ask "
            "the person who sent it."
        ),
    },
    "draft": {
        "title": _("This study has not opened yet"),
        "text": _("Please keep your link and try again later."),
    },
    "closed": {
        "title": _("This study has closed"),
        "text": _("Thank you for your interest. No more answers are being collected."),
    },
    "no_calibration": {
        "title": _("This study needs no calibration"),
        "text": _("It uses published figures for each kind of device. You can close this page."),
    },
    "full": {
        "title": _("Your group is complete"),
        "text": _(
            "Thank you for your interest. We have enough readers in your group, "
            "and nothing about you was stored."
        ),
    },
    "capped": {
        "title": _("This link is full"),
        "text": _(
            "Thank you for your interest. It has as many readers as it takes. Please ask the person who shared "
            "it for another."
        ),
    },
    "revoked": {
        "title": _("This link is no longer in use"),
        "text": _("Please ask the person who sent it for a new one."),
    },
    "withdraw": {
        "link": _("Withdraw and erase my answers"),
        "title": _("Withdraw from the study"),
        "text": _(
            "This erases all your answers from the study. It cannot be undone, and your link stops working."
        ),
        "confirm": _("Yes, erase my answers"),
        "button": _("Withdraw"),
        "back": _("Keep my answers"),
    },
    "withdrawn": {
        "title": _("You have withdrawn"),
        "text": _("Your answers have been erased."),
    },
    # Used by the page's script, which fills the other names in braces.
    "live": {
        "count": _("{n} of {total}"),
        "practice": _("Practice"),
        "practice_hint": _("Practice: mark each {target}, then press Next"),
        "aim": _("Mark the centre of each cross"),
        "slip": _("That missed. Please try that cross again."),
        "repeat": _("That cross is done. Please mark the others."),
        "loading": _("Loading the image…"),
        "not_loading": _(
            "The image cannot be loaded. Please check your connection. Your "
            "answers are safe, and we keep trying."
        ),
        "paused": _("Paused. You have {n} s left on this image."),
        "resume_at": _("Welcome back. You are at image {n} of {total}."),
        "received": _("We have your answers to {n} of {total} images."),
        "unsent_short": _("{n} not sent"),
        "unsent": _(
            "Answers not sent yet: {n}. They are only on this device. Keep this page open, or open your link "
            "here again when you are online."
        ),
        "started": _("Started {when}"),
        "started_earlier": _("Started earlier"),
        "reached": _("stopped at image {n} of {total}"),
        "not_reached": _("stopped before the images"),
        "finished": _("finished"),
        "resume": _("That was me: continue"),
        "revisit": _("That was me: see my link or withdraw"),
        "copied": _("Copied"),
        "choose": _("Please tick at least one."),
        "write": _("Please write an answer."),
        "not_number": _("Please type a number in digits, such as 12 or 2.5."),
        "ambiguous": _(
            "This can be read in two ways. Please type {whole} if you mean thousands, or {decimal} if you mean "
            "decimals."
        ),
        "idle": _("Still there?"),
        "offline": _(
            "We cannot reach the study. Please check your connection, or sign in "
            "to the Wi-Fi. We keep trying."
        ),
        "refused": _(
            "An answer could not be saved. It is kept on this device. Please tell the person who invited you."
        ),
    },
}
