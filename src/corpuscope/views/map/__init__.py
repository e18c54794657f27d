"""The map of the whole collection, and the search that grows on it."""
