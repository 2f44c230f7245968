"""Experts who outline frames through a link, and outlines in progress."""
