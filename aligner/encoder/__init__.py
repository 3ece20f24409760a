"""Pretrained encoders: where they come from, their adapters, and how they run fast."""
