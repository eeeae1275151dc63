"""Each parser as a function of any text, with the texts to start from.

An exception or a broken promise is a fault.
"""

from tests.fuzz import plan_targets, project_targets, run_targets

TARGETS = plan_targets.TARGETS | project_targets.TARGETS | run_targets.TARGETS
