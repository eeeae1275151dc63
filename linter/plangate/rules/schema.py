"""A field is missing, empty or of the wrong type.

A task needs `link_id`, `title`, `description`, `status`, and at least one item in each of
`acceptance_criteria` and `file_scope`. Unknown fields are allowed, except a misspelling of
`depends_on` or of a high `risk`, which would be lost. `plangate schema task` prints every rule.

Ids are text. `"depends_on": [1]` does not match `"link_id": "1"`, and a host reads `22.10` as
`22.1`. `plangate fix` adds the quotes.
"""
