"""Live plots and panels. Each turns gestures into state, and state into a picture."""
