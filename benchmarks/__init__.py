"""Measurements. `python -m benchmarks.performance` and `python -m benchmarks.results` write docs."""
