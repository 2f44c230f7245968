"""Checking the coordinates in a file, and asking about those that look misread. It starts in `check.py`."""
