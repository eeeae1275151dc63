"""Executes a READY plan. It names no format and no rule."""
