"""The researchers' API, and the tokens that open it."""
