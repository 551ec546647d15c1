"""Every kind of finding, on data with nothing in it and on planted effects, from fixed seeds."""
