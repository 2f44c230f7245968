"""What the values in masks mean. `values.py` has the rule, which is decided over a whole set."""
