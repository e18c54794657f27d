"""The whole collection: its confusions, and the lists that lead to the trouble."""
