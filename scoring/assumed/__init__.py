"""Planning from assumptions alone, before there is any pilot."""
