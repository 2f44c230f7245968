"""Which of a reader's points on a clip are rated by one question. The reader's page applies it."""

# A point shares the rating of an earlier one that is nearer than both of these. When in doubt, it is asked about.
SHARED_SECONDS = 1.0
# As a share of the clip's width.
SHARED_WIDTH = 0.05
