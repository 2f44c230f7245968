"""The pages for a study's languages."""
