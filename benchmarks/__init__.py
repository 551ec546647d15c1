"""Measurements, which `make performance` and `make results` write into the docs."""
