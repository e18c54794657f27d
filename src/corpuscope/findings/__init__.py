"""The audit: its evidence, one detector a file, and the report."""
