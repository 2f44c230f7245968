"""Frames with what readers and models made of them."""
