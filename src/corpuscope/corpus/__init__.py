"""Documents, their labels and term counts, and the files that they come from."""

# These are here so that the command's help can name them without importing the rest.
#: The model of `embed`: small, quick on a laptop, and for English.
DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
#: The short name of the model for other languages.
MULTILINGUAL = "multilingual"
