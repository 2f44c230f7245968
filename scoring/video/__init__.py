"""Decoding users' video, and encoding the clips that readers get.

Start from `clips.py`, which loads no FFmpeg: the modules that do are run in the capped process of `child.py`.
"""
