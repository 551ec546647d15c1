"""Which graphs belong together, and so do not count as independent evidence."""
