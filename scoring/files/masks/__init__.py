"""Mask files: their values, the names of their classes, and the true lesions in a set of them."""
