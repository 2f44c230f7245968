"""What the editor says to a researcher, besides or in place of `outline`. The admin is in English."""

TEXTS = {
    "welcome": "Outline the frames",
    "thanks": "Every frame is outlined",
    "thanks_text": "Everything is saved. To change an outline, choose its frame below.",
    "steps": (
        "1. **Draw around each {target}** with a mouse, a pen or a finger, and press **Next**.\n"
        "2. If a frame has none, press **No lesion**.\n"
        "3. Your work is saved as you go. Each answer becomes the frame's mask.\n"
    ),
    "back": "Back to the study",
    "offline": (
        "No connection, or you are signed out. Your work is kept in this browser, and is sent when it can be."
    ),
    "ended": "This cannot be drawn any more",
    "ended_text": "The study or the frame is gone, or someone else has signed in on this browser.",
    "ended_unsent": "Frames with changes that are not saved: {n}.",
    # Correcting one mask
    "cancel": "Cancel",
    "save": "Save mask",
    "hint_correction": "Add to the mask, or cut from it. Nothing changes until you save.",
    "hint_scores_again": (
        "Add to the mask, or cut from it. When you save, every reader and model is scored again."
    ),
    "confirm_scores_again": (
        "Save this mask? Every reader and model is scored again. You can undo it on the frame's page."
    ),
    "confirm_cancel": "Discard your changes to this mask?",
    "draft": "Kept as a draft",
    "unchanged": "No changes",
}
