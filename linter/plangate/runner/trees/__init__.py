"""The files of a run: snapshots of them, the workers' copies, and changes to the user's own."""
