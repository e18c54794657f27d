"""Uploading a file, and saying how to read it."""
