"""The gate: checking a new batch against documents whose labels are trusted."""
