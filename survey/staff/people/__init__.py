"""Teams and accounts."""
