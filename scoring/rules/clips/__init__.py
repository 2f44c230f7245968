"""The rules for clips: their timing, their lesions, and when a point finds one."""
