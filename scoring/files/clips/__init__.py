"""Reading clips and their truth."""
