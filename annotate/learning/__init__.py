"""Retraining on a project's gold, and the gate that a new model must pass."""
