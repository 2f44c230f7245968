"""The outline editor for researchers, and the links that experts draw through."""
