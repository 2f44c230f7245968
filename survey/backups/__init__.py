"""Everything stored, in one file, and back."""
