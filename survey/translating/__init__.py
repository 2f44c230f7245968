"""Adding a language to a study, and translating what its readers and experts see."""
