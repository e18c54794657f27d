"""The map of a whole collection: its layout, its regions' names and its colours."""
