"""From image files to pixels. `opening.py` opens any image, and `frames.py` gives a frame as it is shown."""
