"""Rules about evidence, which `audit` and `run platforms` apply."""
