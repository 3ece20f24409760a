"""Which model is live in a project, and its suggestions, which are never written over a person's work."""
