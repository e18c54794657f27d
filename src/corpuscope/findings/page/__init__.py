"""The report as one page, for a reader who has no Python."""
