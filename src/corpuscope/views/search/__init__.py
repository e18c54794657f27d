"""The Forward Search: the bundle, the traces and their settings."""
