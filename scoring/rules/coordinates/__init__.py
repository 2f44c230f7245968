"""Telling whether a file's coordinates follow another convention than the one that it is read by."""
