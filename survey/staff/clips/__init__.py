"""The researcher's pages for a study's clips: playing them, and settling their truth."""
