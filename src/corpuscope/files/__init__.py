"""Reading files as tables and writing their corrected copies, one module a format."""
