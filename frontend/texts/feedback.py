"""A reader's own result. {target}, {targets}, {question}, {least} and {levels} are the study's."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

TEXTS = {
    "title": _("Your result"),
    "thanks": _("Thank you for taking part. The study has ended, and this is how you did."),
    "preparing": _("We are working it out. This page will show it by itself, usually in a few seconds."),
    "ended": _("The study has ended"),
    "unfinished": _(
        "Thank you for starting it. It ended before you had finished, so there is no score of your own."
    ),
    "caveat": _("Still images against the clock are not a test of your clinical skill."),
    "shared": _(
        "Is this device shared? Copy this page's address, then hide your result from the next person."
    ),
    "leave": _("Leave this device"),
    "percent": _("{n}%"),
    "decimal": pgettext_lazy("decimal separator", "."),
    "fraction": _("{n} of {total}"),
    "unaided": _("Without AI"),
    "aided": _("With AI"),
    "pretest": _("Before teaching"),
    "posttest": _("After teaching"),
    "sens": _("Finding the {targets}"),
    "image_spec": _("Avoiding false alarms"),
    "image_spec_note": _("Images with no {target} that were left unmarked."),
    "diagnosis_acc": _("Right diagnoses"),
    "auc": _("Telling images apart by rating"),
    "auc_note": _("The area under the ROC curve: 0.50 is guessing, and 1.00 is perfect."),
    "you": _("You"),
    "everyone": _("All readers"),
    "your_group": _("your group"),
    "change": _("change"),
    "groups": _("Readers' averages, by their answer to “{question}”"),
    "groups_note": _("Groups of fewer than {least} are not shown."),
    "all_note": _("“All readers” is the average of those who count in the study's results."),
    "no_groups": _("Too few people finished to show an average without giving their scores away."),
    "missed": _("What you missed"),
    "doubted": _("Images with {targets} that you rated low"),
    "misdiagnosed": _("Diagnoses to look at again"),
    "false": _("Images with a false alarm"),
    "suspected": _("Images without {targets} that you rated high"),
    "first_only": _("These are the first {n} of {total}."),
    "hint": _(
        "The white line is the true outline, and any coloured rings are your marks. Tap an image to see it "
        "without them."
    ),
    "hide": _("Hide the outline and marks"),
    "picture": _("Study image"),
    "found": _("Found"),
    "not_found": _("Missed"),
    "marked_elsewhere": _("Marked elsewhere"),
    "found_some": _("Found {n} of {total}"),
    "false_mark": _("Marked where there is none"),
    "no_false_mark": _("No wrong mark"),
    "rated": _("You rated it {n} of {levels}"),
    "truth": _("Right answer: {name}"),
    "said": _("You said: {name}"),
    "no_answer": _("No answer in time"),
    # xgettext:no-python-format
    "others": _("{n}% of readers got this right"),
    "flawless": _("You made no mistake, so there are no images to go over. Well done."),
    "withheld": _(
        "Others are still being tested on the study's images, so we cannot show you all that you missed yet. "
        "Please keep your link, and look again later."
    ),
    "not_counted": _(
        "Images are shown only for readings that count in the study's results, and yours was left out."
    ),
    # What a study of clips says differently.
    "clips": {
        "caveat": _("Short clips on a screen are not a test of your clinical skill."),
        "image_spec_note": _("Clips with no {target} that were left unmarked."),
        "auc": _("Telling clips apart by rating"),
        "doubted": _("Clips with {targets} that you rated low"),
        "false": _("Clips with a false alarm"),
        "suspected": _("Clips without {targets} that you rated high"),
        "first_only": pgettext_lazy("clips", "These are the first {n} of {total}."),
        "hint": _(
            "Each picture shows the {target} at its largest, with its true outline in white. Tap a picture to "
            "see it without the line."
        ),
        "picture": _("A moment of the clip"),
        "visible": _("In view from {start} s to {end} s"),
        "at": _("At {start} s"),
        "flawless": _("You made no mistake, so there are no clips to go over. Well done."),
        "withheld": _(
            "Others are still being tested on the study's clips, so we cannot show you all that you missed yet. "
            "Please keep your link, and look again later."
        ),
        "not_counted": _(
            "Clips are shown only for readings that count in the study's results, and yours was left out."
        ),
    },
}
