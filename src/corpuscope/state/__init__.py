"""What the widgets show, as observable objects that need no browser."""
