"""A dependency is written in a short form that the plan's own tool drops.

plangate reads `01` as `03-01` inside phase 03, and orders the tasks. GSD drops such an entry
without a word, so both plans may land in one wave.

Write the whole id. `plangate fix` does it.
"""
