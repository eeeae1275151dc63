"""A plan in no particular format: its nodes, their graph and the paths that they claim."""
