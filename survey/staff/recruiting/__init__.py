"""A study's Invite tab."""
