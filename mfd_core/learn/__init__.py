"""Clustering, scores, maps, prediction and tests, on matrices and embeddings."""
