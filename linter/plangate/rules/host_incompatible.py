"""plangate can read the file, but the plan's own tool cannot run it.

Oh-My-Link's engine never schedules tasks written with `id` and `files_in_scope`, fails where
`depends_on` is missing, and skips a file that has a byte-order mark or is UTF-16. Such tasks are
checked in full, and `plangate run` runs them.

`plangate fix` mends the fields. For the encoding, save the file as plain UTF-8.

GSD may drop the whole of a front matter, `depends_on` included, that is not closed, not first in
the file, not valid YAML, or has a YAML anchor. It also takes a summary that says `paused`,
`partial` or `failed` for a finished one, and starts the plans that depend on it.
"""
