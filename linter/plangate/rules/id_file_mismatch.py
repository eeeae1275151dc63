"""A task's id differs from the name of its file.

Oh-My-Link finds a task as `<link_id>.json`. Under any other name it can list the task, but never
claim it or record that it is done.

Rename the file, or change the id and whatever depends on it.
"""
