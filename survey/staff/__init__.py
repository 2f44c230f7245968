"""The admin: the pages that researchers use."""
