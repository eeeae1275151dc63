"""What validators leave on disk, and the verdicts that follow from it."""
