"""A dependency is written in a form that the plan's own tool may drop or misread.

Inside phase 03, plangate reads `01`, `1`, `3-1` and `03-01-PLAN.md` as `03-01`, and orders the
tasks. GSD drops such an entry, so both plans may land in one wave. Only its newer versions take
`01`, and they take it for a plan even where phase 01 was meant.

A phase's short spellings are one finding. Write each id in full. `plangate fix` does it.
"""
