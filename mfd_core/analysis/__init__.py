"""Answers about a collection under a method: maps, explanations, findings, tests and sweeps."""
