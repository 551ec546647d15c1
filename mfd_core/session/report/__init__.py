"""The report: pinned results as one HTML file that needs nothing else, not even a network."""
