"""The review: one suspect at a time, the queue, and the progress."""
