"""What a criterion gets: `pass`, `warn` or `block`."""

from tests.prose.examples import criteria


def judge(text: str) -> str:
    return criteria.judge(text).partition(":")[0]
