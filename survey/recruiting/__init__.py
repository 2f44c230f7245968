"""Who is invited, and the mail that they get. Contacts stay in this app."""
