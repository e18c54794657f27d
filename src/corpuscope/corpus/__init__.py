"""Documents, their labels and term counts, and the files that they come from."""
