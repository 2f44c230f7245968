"""Published baselines, and the outside teams that are held to them."""
