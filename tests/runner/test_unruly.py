"""The runner's invariants, on random plans. The soak tries many more."""

import random

import pytest

from tests.benchmarks.runner_soak import soak
from tests.runner.unruly import Trial


@pytest.mark.parametrize("seed", range(2))
def test_unruly_workers_and_a_user_who_keeps_editing(project, seed):
    assert Trial(project, random.Random(seed)).faults() == []


def test_the_same_under_kills(project):
    assert soak(project, kills=2, seed=1).faults == []
