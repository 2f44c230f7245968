"""The cost of every command and route, for each design, at the usual size and at ten times that."""
