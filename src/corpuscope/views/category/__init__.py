"""One category: its plane, its documents, and the controls that decide on them."""
