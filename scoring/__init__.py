"""The science: arrays and dataclasses in, values out. Nothing here needs Django."""
