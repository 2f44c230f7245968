"""The product's words for readers and experts, in English, marked for gettext. `make texts` updates ../locale."""
