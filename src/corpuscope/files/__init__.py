"""Paths to tables and back, one module a format. Nothing here knows a corpus."""
