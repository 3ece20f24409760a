"""Aligners: models that chunk, link and label sentence pairs."""
