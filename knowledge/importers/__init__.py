"""Readers of the published resources. Each yields records and leaves the writing to a store."""
