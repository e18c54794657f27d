"""Views, wired to their state and laid out."""
