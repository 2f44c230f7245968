"""The forms that `predictions.py` reads, other than annotation files."""
