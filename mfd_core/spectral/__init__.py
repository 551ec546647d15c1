"""Spectra, quadrature and canonical factors of self-looped adjacency matrices."""
