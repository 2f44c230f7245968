"""What follows from the readings: scores, baselines and exports."""
