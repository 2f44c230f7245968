"""The outline editor. {target} is the study's, and {area} the smallest lesion's pixels. The script fills the rest."""

from django.utils.translation import gettext_lazy as _

TEXTS = {
    "no_script": _("This page needs JavaScript. Please turn it on, or open the link in another browser."),
    "opening": _(
        "Loading… If nothing happens, check the connection, or open the link in an up-to-date browser."
    ),
    "synthetic": _("Demo study with synthetic images"),
    # The overview
    "welcome": _("Please outline the lesions"),
    "progress": _("{done} of {total} frames done"),
    "almost": _("Saving your outlines"),
    "thanks": _("Thank you. Every frame is done"),
    "thanks_text": _(
        "Everything is saved, and you can close this page. To change an outline, choose its frame below."
    ),
    "no_frames": _("There are no frames to outline yet."),
    "steps": _(
        "1. **Draw around each {target}** with a mouse, a pen or a finger, and press **Next**.\n"
        "2. If a frame has none, press **No lesion**.\n"
        "3. There is no time limit. Your work is saved as you go, and this link brings you back to it.\n"
    ),
    "blind": _("Other experts do not see your outlines, and you do not see theirs."),
    "start": _("Start"),
    "continue": _("Continue"),
    "frames": _("Frames"),
    "state_outlined": _("Outlined"),
    "state_none": _("No lesion"),
    "state_begun": _("Begun"),
    "state_empty": _("Not done"),
    "tile": _("Frame {n}: {state}"),
    "help": _("Zoom, corrections and keys"),
    "help_text": _(
        "- **Zoom** with the wheel, the buttons or two fingers. Move the frame with two fingers, the right "
        "mouse button or **Move**.\n"
        "- Outlines that overlap become one lesion. **Cut** takes an area away, and **Remove** a whole "
        "outline.\n"
        "- With a **pen**, you can rest your hand on the screen.\n"
    ),
    "key_space": _("Space + drag"),
    "key_shift": _("Shift + arrows"),
    # The editor
    "editor": _("Outline editor"),
    "frame": _("Frame to outline"),
    "overview": _("Overview and help"),
    "position": _("{n} of {total}"),
    "tools": _("Tools"),
    "freehand": _("Freehand"),
    "polygon": _("Polygon"),
    "add": _("Add"),
    "cut": _("Cut"),
    "remove": _("Remove"),
    "move": _("Move"),
    "undo": _("Undo"),
    "redo": _("Redo"),
    "zoom_in": _("Zoom in"),
    "zoom_out": _("Zoom out"),
    "fit": _("Fit"),
    "previous": _("Previous"),
    "none": _("No lesion"),
    "next": _("Next"),
    "skip": _("Skip"),
    "close": _("Close outline"),
    "drop": _("Discard open outline"),
    "lesion": _("1 lesion"),
    "lesions": _("{n} lesions"),
    "hint_freehand": _("Draw around each lesion. If there is none, press No lesion."),
    "hint_polygon": _("Click or tap the corners of each lesion. If there is none, press No lesion."),
    "hint_corners": _("Go on around the edge, and end on the first corner."),
    "hint_more": _("Outline any other lesion, then press Next."),
    "hint_none": _("You marked this frame as having no lesion. Draw to change that."),
    "hint_cut": _("Draw around the area to cut away."),
    "hint_remove": _("Click or tap the outline to remove."),
    "hint_move": _("Drag the frame. To draw again, press Add."),
    "loading": _("Loading the frame…"),
    "not_loading": _("This frame has not loaded. Trying again. You can skip it for now."),
    "too_small": _("That outline is too small to count: a lesion needs {area} pixels. Draw it larger."),
    "lost_piece": _("A piece under {area} pixels was too small to count, and is left out."),
    "outside": _("That outline is outside the frame."),
    "adds_nothing": _("That area is outlined already. To take it away, choose Cut."),
    "cuts_nothing": _("There is no outline there to cut. To draw one, choose Add."),
    "removes_nothing": _("There is no outline there. To draw one, choose Add."),
    "hold": _("Keep pressing while you draw around the lesion, or choose Polygon."),
    "too_long": _("That stroke is too long. Draw the outline in parts."),
    "too_many": _("This frame has too many strokes. Undo some, or press No lesion and begin again."),
    "cleared": _("The outlines are removed. Undo brings them back."),
    "pen": _("While you use the pen, fingers do not draw. Two fingers move and zoom."),
    # Saving
    "saved": _("All saved"),
    "saving": _("Saving…"),
    "unsaved": _("Not saved yet"),
    "unclosed": _("Outline not closed"),
    "blocked": _("Frame {n} is not saved"),
    "offline": _(
        "No connection. Your work is kept in this browser, and is sent when the connection is back."
    ),
    "offline_unkept": _("No connection. Keep this page open until it says that all is saved."),
    "changed": _("This frame was changed on another device. That version is the dashed one."),
    "changed_to_none": _("This frame was changed on another device. That version has no outline."),
    "keep_this": _("Keep this one"),
    "keep_other": _("Use the other"),
    "invalid": _("These strokes could not be saved. Undo the last one, and draw it again."),
    "reload": _("Reload"),
    "elsewhere": _("This work is open in another tab"),
    "elsewhere_text": _("You can close this one."),
    "here": _("Continue here"),
    "ended": _("This link has ended"),
    "ended_text": _("The study no longer takes outlines through it. Thank you for your help."),
    "ended_unsent": _(
        "Some of your work does not count: it came too late, or Next was not pressed. Please tell the "
        "researcher. Frames affected: {n}."
    ),
}
