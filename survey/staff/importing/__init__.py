"""Importing readings that were collected elsewhere."""
