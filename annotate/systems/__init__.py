"""Comparing systems: every aligner, version and imported file of predictions against the gold."""
