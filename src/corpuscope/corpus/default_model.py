"""The model of `embed`, apart so that the command's help need not load the rest."""

#: Small, quick on a laptop, and for English.
DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
