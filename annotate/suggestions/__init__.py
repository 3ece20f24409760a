"""Model suggestions, written by workers and never over a person's work."""
