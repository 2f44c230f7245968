"""Decoding users' video, and encoding the clips that readers get."""
