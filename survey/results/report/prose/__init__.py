"""The paragraphs of the manuscript's Results. Their numbers come from the objects that the tables show."""
