"""The Django side of Ligature, one small app per concern."""
