"""Watches GitHub Actions for one commit, and says whether the work can be handed on."""
