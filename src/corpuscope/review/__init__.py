"""Finding suspect labels, and recording what a person decides about them."""
