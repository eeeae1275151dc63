"""Text to values with positions, and edits that leave every other byte alone."""
