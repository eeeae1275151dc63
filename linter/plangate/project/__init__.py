"""The project that a plan belongs to: its files, its tree, git and the configuration."""
