"""The Forward Search, and the verdicts that follow from it."""
