"""A waiver in the configuration matches no finding.

A waiver that outlives its reason will one day hide a real fault, for instance when a new plan uses
the same task id. Delete it.

It is reported only when every plan in the project was checked and read, and not while the task
that it names is done.
"""
