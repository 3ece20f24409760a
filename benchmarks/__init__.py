"""Benchmarks. Run one as `python -m benchmarks.NAME`; its last line ends in its headline figure."""
