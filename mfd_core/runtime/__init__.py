"""How work is run: compilation, threads, progress and the cache. It knows nothing of graphs."""
