"""A study drawn by code, with simulated readers."""
