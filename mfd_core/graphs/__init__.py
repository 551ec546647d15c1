"""Collections of graphs: the container, and ways to build and change one."""
