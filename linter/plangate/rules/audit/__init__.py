"""Rules about evidence, which `audit` and `run platforms` apply."""

from plangate.diagnostic import Severity

CONTRACT: tuple[tuple[str, Severity], ...] = ()
