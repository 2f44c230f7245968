"""The report as a Word file. Start from `manuscript.py`."""
