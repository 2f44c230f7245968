"""What people did: invitations, readings, trials and calibration runs."""
