"""Executes a READY plan. It knows no format and no rule."""
