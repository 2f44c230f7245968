"""Cutting a draft's clips or stills from whole procedures' videos, and erasing those afterwards."""
