"""How a source is laid out: which of its files are frames, masks, or neither."""
