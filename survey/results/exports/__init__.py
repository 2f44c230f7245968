"""Results as files for scripts and spreadsheets."""
