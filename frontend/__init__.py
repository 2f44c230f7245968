"""Templates, texts, styles and scripts."""
