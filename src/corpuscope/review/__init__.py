"""What people decide about suspect labels, and the queue that they work through."""
