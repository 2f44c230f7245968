"""Agreeing the truth from experts' outlines, and downloading it."""
