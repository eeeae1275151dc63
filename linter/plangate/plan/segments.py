"""Single names with `*` and `?`: whether two can be the same, and which of many might be."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain


def is_wild(name: str) -> bool:
    return "*" in name or "?" in name


def sample(segment: str) -> str:
    return segment.replace("*", "x").replace("?", "x")


def matches(segment: str, name: str) -> bool:
    """Whether a segment covers a plain name. Both are folded."""
    head, tail = _affixes(segment)
    if not (name.startswith(head) and name.endswith(tail)):
        return False
    if segment == f"{head}*{tail}":
        return len(name) >= len(head) + len(tail)
    return meet(segment, name) is not None


def meet(a: str, b: str) -> str | None:
    """A name that both cover. Each pair of positions is tried once, so nothing backtracks."""
    waiting = [(0, 0, "")]
    seen = set()
    while waiting:
        i, j, name = waiting.pop()
        if (i, j) in seen:
            continue
        seen.add((i, j))
        x, y = a[i : i + 1], b[j : j + 1]
        if not x and not y:
            return name
        if x == y == "*":
            name += "" if name[-1:].isalnum() else "x"
            waiting += [(i + 1, j, name), (i, j + 1, name)]
        elif x == "*":
            waiting += [(i, j + 1, name + sample(y))] * bool(y) + [(i + 1, j, name)]
        elif y == "*":
            waiting += [(i + 1, j, name + sample(x))] * bool(x) + [(i, j + 1, name)]
        elif x and y and ("?" in (x, y) or x.casefold() == y.casefold()):
            waiting.append((i + 1, j + 1, name + sample(y if x == "?" else x)))
    return None


def _affixes(segment: str) -> tuple[str, str]:
    """What stands before the first wildcard and after the last."""
    stars = segment.replace("?", "*")
    return stars.partition("*")[0], stars.rpartition("*")[2]


class Shortlist:
    """Two segments can meet only if their heads agree and their tails do.

    Looking up whichever end is rarer keeps a folder of many patterns from costing their square.
    """

    def __init__(self, segments: Iterable[str]) -> None:
        ends = {segment: _affixes(segment) for segment in segments}
        self._heads = _Starts((head, segment) for segment, (head, _) in ends.items())
        self._tails = _Starts((tail[::-1], segment) for segment, (_, tail) in ends.items())

    def near(self, segment: str) -> Iterator[str]:
        head, tail = _affixes(segment)
        by_head, by_tail = self._heads.agreeing(head), self._tails.agreeing(tail[::-1])
        return by_head[1] if by_head[0] <= by_tail[0] else by_tail[1]


class _Starts:
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._sorted = sorted(pairs)
        self._exact: dict[str, list[str]] = {}
        for start, segment in self._sorted:
            self._exact.setdefault(start, []).append(segment)
        self._lengths = sorted({len(start) for start in self._exact})

    def agreeing(self, start: str) -> tuple[int, Iterator[str]]:
        """How many, and which, segments start with less or more of the same text."""
        shorter = [self._exact.get(start[:n], ()) for n in self._lengths if n < len(start)]
        low = bisect_left(self._sorted, (start,))
        high = bisect_left(self._sorted, (start + "\U0010ffff",), low)
        longer = (self._sorted[position][1] for position in range(low, high))
        return sum(map(len, shorter)) + high - low, chain(*shorter, longer)
