"""The study's answer, with which its results open."""
