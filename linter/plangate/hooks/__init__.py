"""Checks that another program starts: git before a commit, and a coding agent as it works."""
