"""Documents, their labels and term counts, and the files that they come from."""

#: The model of `embed`: small, quick on a laptop, and for English. It is here so that
#: the command's help can name it without importing the rest.
DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
