"""Pairs in, gold out: uploads, imports and exports."""
