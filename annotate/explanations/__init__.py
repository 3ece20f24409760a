"""Explaining two sentences that someone types: their links, the reasons, and a score."""
