"""A plan file cannot be read or parsed.

The file is empty, truncated, binary, unreadable, past a limit, not valid in its syntax, or has one
key twice. A host would skip it or keep only part of it, and the work in it would never be done.

The finding points at the spot and names the cause, such as a comment or a trailing comma in JSON.
The rest of the plan is still checked, and tasks that depend on this one are not blamed.

A Markdown checklist only warns where its tasks could still be read, as behind a code fence that is
not closed.
"""
