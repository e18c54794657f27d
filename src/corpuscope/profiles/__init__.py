"""Classifiers that rank categories by their profiles, as JEX does."""
