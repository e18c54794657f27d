"""Categories as planes with a separating line (Di Nunzio and Micarelli, 2004)."""
