"""Which folders and globs overlap: first for single names, then for many patterns in one trie."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import chain, count, product
from typing import Generic, TypeVar

from plangate.diagnostic import UserError
from plangate.syntax.text import fold

T = TypeVar("T")
MAX_STEPS = 200_000  # beyond those that a trie of unrelated patterns needs
MAX_WORK = 4_000_000  # in pairs of characters compared, beyond a share for each pattern and path
_SHARE = 100
_FEW = 8
# Web frameworks name files `[id].tsx`, so brackets are literal unless they are plainly a class.
_CLASS = r"""(?xia)
    \[ [!^] [\w.-]+ \]  # [!_]
    | \[ _? (?: [a-z]-[a-z] | \d-\d )+ [_.-]* \]  # [a-z0-9_]
    | \[ (?: \d{2,3} | (?P<letter>[a-z])(?P=letter) ) \]  # [12], [Tt]
    | (?<=\.) (?!\[id\]) \[ [a-z]{2,3} \] (?= [^.]*$ )  # a.[jt]s
    | (?<=\*) (?!\[id\]) \[ [a-z]{2,3} \]  # *[ab].py
    | (?!\[id\]) \[ [a-z]{2,3} \] (?= \w*\* )  # [ab]*.py
"""
_CHARACTERS = "xabcdefghijklmnopqrstuvwyz0123456789_.-~"  # enough to tell whether two classes meet


def is_wild(path: str) -> bool:
    if "*" in path or "?" in path:
        return True
    return "[" in path and any(re.search(_CLASS, name) for name in path.split("/"))


def fixed_folder(glob: str) -> str:
    """The folders before the first wildcard."""
    names = glob.split("/")
    first = next((at for at, name in enumerate(names) if is_wild(name)), -1)
    return "/".join(names[:first])


def sample(pattern: str) -> str:
    """A path that the pattern covers."""
    if "[" in pattern:
        names = ([_common(atom, "?") for atom in _atoms(name)] for name in pattern.split("/"))
        pattern = "/".join(map("".join, names))
    return pattern.replace("*", "x").replace("?", "x")


def matches(segment: str, name: str) -> bool:
    """Whether a segment covers a plain name. Both are folded."""
    head, tail = _affixes(segment)
    if not (name.startswith(head) and name.endswith(tail)):
        return False
    if segment == f"{head}*{tail}":
        return len(name) >= len(head) + len(tail)
    if "[" in segment:
        segment = "".join("[[]" if atom == "[" else atom for atom in _atoms(segment))
    return fnmatchcase(name, segment)


def meet(first: str, second: str) -> str | None:
    """A name that both cover. Each pair of positions is tried once, so nothing backtracks."""
    a, b = [*_atoms(first), ""], [*_atoms(second), ""]
    waiting = [(0, 0, "")]
    seen = set()
    while waiting:
        i, j, name = waiting.pop()
        if (i, j) in seen:
            continue
        seen.add((i, j))
        x, y = a[i], b[j]
        if not x and not y:
            return name
        if x == y == "*":
            name += "" if name[-1:].isalnum() else "x"
            waiting += [(i + 1, j, name), (i, j + 1, name)]
        elif x == "*":
            if y:
                waiting.append((i, j + 1, name + _common(y, "?")))
            waiting.append((i + 1, j, name))
        elif y == "*":
            if x:
                waiting.append((i + 1, j, name + _common(x, "?")))
            waiting.append((i, j + 1, name))
        elif x and y and (character := _common(x, y)):
            waiting.append((i + 1, j + 1, name + character))
    return None


def _atoms(segment: str) -> Sequence[str]:
    """Its characters, with each class as one item."""
    if "[" not in segment:
        return segment
    found = re.finditer(_CLASS + r"| [\s\S]", segment)
    return [atom[0].replace("[^", "[!") for atom in found]


def _common(x: str, y: str) -> str:
    """A character that both atoms allow, or nothing."""
    for plain, other in ((x, y), (y, x)):
        if len(plain) == 1 and plain != "?":
            return plain if _allows(other, plain) else ""
    return next((each for each in _CHARACTERS if _allows(x, each) and _allows(y, each)), "")


def _allows(atom: str, character: str) -> bool:
    if len(atom) > 1:
        return fnmatchcase(character.lower(), atom.lower())
    return atom == "?" or atom.casefold() == character.casefold()


def _affixes(segment: str) -> tuple[str, str]:
    """What stands before the first wildcard and after the last."""
    stars = (re.sub(_CLASS, "*", segment) if "[" in segment else segment).replace("?", "*")
    return stars.partition("*")[0], stars.rpartition("*")[2]


class Shortlist:
    """Finds the segments that may overlap a given one: their heads and tails must agree.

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


class _State(Generic[T]):
    """The patterns that share their first segments."""

    __slots__ = ("children", "deep", "ends", "loops", "number", "segment", "shortlist", "wild")

    def __init__(self, number: int, segment: str) -> None:
        self.number = number
        self.segment = segment
        self.loops = segment == "**"
        self.children: dict[str, _State[T]] = {}
        self.wild = False  # whether any child has a wildcard
        self.deep: _State[T] | None = None  # the child for `**`
        self.ends: list[T] = []
        self.shortlist: Shortlist | None = None

    def near(self, key: str) -> Iterable[str]:
        """The children that a segment might meet."""
        if not self.wild and not is_wild(key):
            return (key,) if key in self.children else ()
        if len(self.children) <= _FEW:
            return self.children
        self.shortlist = self.shortlist or Shortlist(self.children)
        return self.shortlist.near(key)

    def entered(self) -> tuple["_State[T]", ...]:
        """This state and its `**` child, since `**` may stand for no folder at all."""
        return (self, self.deep) if self.deep else (self,)


class Patterns(Generic[T]):
    """A trie of file patterns. One that ends in `/`, `*` or `**` covers everything below."""

    def __init__(self, patterns: Iterable[tuple[str, T]]) -> None:
        self._numbers = count()
        self._root: _State[T] = _State(next(self._numbers), "")
        for pattern, value in patterns:
            self._add(pattern).ends.append(value)
        self._size = next(self._numbers)
        self._allowance = MAX_WORK + _SHARE * self._size
        self._folders = {"": self._root.entered()}

    def covering(self, path: str) -> list[T]:
        """The values of the patterns that cover a file."""
        folder, _, name = path.rpartition("/")
        states = self.inside(folder)
        return [value for s in self._step(states, name) for value in s.ends] if states else []

    def inside(self, folder: str) -> tuple[_State[T], ...]:
        """The states after a folder's names. Empty if no pattern can cover anything in it."""
        if folder not in self._folders:
            parent, _, name = folder.rpartition("/")
            self._folders[folder] = self._step(self.inside(parent), name)
        return self._folders[folder]

    def overlaps(self) -> Iterator[tuple[T, T, str]]:
        """Each two patterns that can cover one file, once, with such a file.

        The trie is walked against itself, so patterns that part ways are never compared.
        """
        waiting = deque([(self._root, self._root, "")])
        seen = set()
        while waiting:
            first, second, path = waiting.popleft()
            for a, b in product(first.entered(), second.entered()):
                pair = (a.number, b.number) if a.number < b.number else (b.number, a.number)
                if pair in seen:
                    continue
                seen.add(pair)
                for position, value in enumerate(a.ends):
                    others = b.ends[position + 1 :] if a is b else b.ends
                    yield from ((value, other, path[1:]) for other in others)
                waiting += ((c, d, f"{path}/{name}") for c, d, name in self._steps(a, b))
            if len(seen) + len(waiting) > MAX_STEPS + 8 * self._size:
                raise too_many_overlaps()

    def _add(self, pattern: str) -> _State[T]:
        segments = [segment for segment in pattern.split("/") if segment]
        if pattern.endswith("/"):
            segments.append("*")
        if segments[-1] in ("*", "**"):
            segments[-1:] = "**", "*"
        elif segments[-1].startswith("**") and not pattern.endswith("**"):  # `**.ts`, but not bold
            segments[-1:] = "**", segments[-1][1:]
        state = self._root
        for segment in segments:
            if segment != "**":
                state.wild |= is_wild(segment)
                key = fold(segment)
                if key not in state.children:
                    state.children[key] = _State(next(self._numbers), segment)
                state = state.children[key]
            elif not state.loops:
                state.deep = state.deep or _State(next(self._numbers), segment)
                state = state.deep
        return state

    def _step(self, states: Iterable[_State[T]], name: str) -> tuple[_State[T], ...]:
        name = fold(name)
        reached: list[_State[T]] = []
        work = -_SHARE
        for state in states:
            work += 2
            if state.loops:
                reached.append(state)
            for key in state.near(name):
                work += 2 + len(key) // 4
                if key == name or (is_wild(key) and matches(key, name)):
                    reached += state.children[key].entered()
        self._spend(work)
        return tuple(dict.fromkeys(reached))

    def _steps(self, a: _State[T], b: _State[T]) -> Iterator[tuple[_State[T], _State[T], str]]:
        """The ways for both to take in one more name."""
        few, many = (a, b) if len(a.children) <= len(b.children) else (b, a)
        for key, child in few.children.items():
            for other_key in many.near(key):
                other = many.children[other_key]
                if other is child:
                    yield child, other, sample(child.segment)
                    continue
                self._spend(len(key) * len(other_key) if few.wild or many.wild else 1)
                name = meet(child.segment, other.segment)
                if name is not None:
                    yield child, other, name
        for looping, moving in ((a, b), (b, a)):
            if looping.loops:
                yield from ((looping, c, sample(c.segment)) for c in moving.children.values())

    def _spend(self, work: int) -> None:
        self._allowance -= work
        if self._allowance < 0:
            raise too_many_overlaps()


def too_many_overlaps() -> UserError:
    message = "the plan has too many different patterns that overlap each other or its files"
    return UserError(message, "start each pattern with the folder that it is about")
