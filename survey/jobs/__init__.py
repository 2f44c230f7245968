"""Work that the database owes, and the worker that does it."""
