"""Decides which steps of a script must pass, and which ones its author lets fail."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from plangate.prose.commands import says_it_failed
from plangate.runner.pipelines import first_viewer
from plangate.syntax.shell import Pipeline, Span

_NEAR = 4000  # characters that are read around a step, so that the cost stays linear
_BLOCKS = ("if", "case", "for", "while", "until")
_BRANCH = r"(&&|\|\||\bthen|\belse)[\s\\]*(?:[{(]\s*)?\Z"
_PRINTS = r"""(?x) (?: echo (?:\ -e)? | printf ) \ ( (?: "[^"]*" | '[^']*' | [^"'<>] )*? )
    (?: \ 1?>&2 )?"""
_INCREMENT = r"\(\(\ ?\w+\+\+\ ?\)\)"
# After `&&`, these make a condition of what is before them: `grep -q TODO a && exit 1`.
_DECISION = rf"""(?xs) (?: [({{] (?:.*[;\n])? \s* )?  # also as the last step of a group
    (?: (?: exit | return | break | continue | source | \. ) (?:[ ]\S+?)?
      | (?: fail | die | error | warn ) (?:[ ].*)? | echo [ ] \W* (?: WARN | (?i:warning:) ) .*
      | \w+= (?: \w* | "(?:[^"$`]|\$\w)*" | \$\(\(.*\)\) ) | {_INCREMENT}  # bad=1 or n=$((n + 1))
    ) [\s;)}}]*"""
_CLEANS_UP = r"(?:xargs (?:-\S+ )*)?(?:rm|rmdir|p?kill|killall)(?! -0)(?!\S)"
_CLEANS_UP_IF = r"""(?x)  # [ -d build ] && rm -r build
    (?: \[\[? | test ) \ -\w\ "? ([^\s"]+) [^&|]* && \ (?:rm|kill) \  [^&|]* \1 [^&|]*"""
_PREPARES_IF = r"(?:\[\[?|test) [^&|]*&& (?:export|mkdir) [^&]*"  # [ ! -d out ] && mkdir out
_KEEPS_HITS = r"""(?s)\w+="?(?:\$\(|`)(?:.*\|)?\s*(?:git )?(?:[ef]?grep|rg)\s"""  # n=$(grep a b)
_KEEPS_ERROR = r"""(?s)(\w+)="?(?:\$\(|`).*2>&1"""
_KEEPS_STATUS = r"""(\w+)="?\$\?"?"""
_COUNTS = r"(?:[ef]?grep|rg) +-[a-zA-Z]*c"
_ONLY_SHOWS = r"(?<![^;&{\n])[ \t]*+(?:echo|printf|cat|tail|head|rm) (?>(?:>&|[^|;&\n])*)(?!\|[^|])"
_STATUS = r"\$\{?\?|PIPESTATUS|\$_\b"  # `$_` is also lost if anything runs in between
# A `$?` in these is not the status of the step before: a comment, a quoted script, `$(a; echo $?)`.
_OTHER_CODE = r"(?<!\S)#.*|'[^']*'|\\.|\$\([^()]*[;&\n][^()]*\)"
_GIVES_UP = r"\s*\|\|\s*(?:[{(][^})]*?)?(?:exit [1-9]|false\b)"
_IS_ALLOWED = r"[^;&|\n]*\|\| *(?:true|:)(?!\w)"


class Script:
    def __init__(self, text: str, found: Sequence[Pipeline]) -> None:
        self._text = text
        self._found = found
        self._own_rules = _offsets(self._after_set_plus_e())
        self._waits = _offsets((step.start, step.end) for step in found if self._is_a_wait(step))

    def steps(self) -> Iterator[tuple[Pipeline, bool]]:
        """Those that the script does not excuse, each with whether it must pass.

        From the last to the first, so that a block comes before the steps in it.
        """
        excused: list[Span] = []  # where the script itself deals with a failure
        following = None
        for step in reversed(self._found):
            while excused and step.end <= excused[-1][0]:
                excused.pop()
            if not excused or step.start >= excused[-1][1]:
                is_dealt_with = self._is_dealt_with(step, following)
                if is_dealt_with or step.operator == "!":
                    excused.append((step.start, step.end))
                else:  # what feeds a pipe gives its output, and not its status
                    source = step.stages[first_viewer(self._text, step.stages) - 1]
                    excused.append((step.start, source[0][0]))
                yield step, bool(following) and not is_dealt_with and self._must_pass(step)
            following = step

    def announces_failure(self, step: Pipeline) -> bool:
        """Whether the step is a branch such as `|| echo FAIL`, which leaves the script passing."""
        printing = re.fullmatch(_PRINTS, self._near(step.start, step.end))
        if not printing or not step.is_step or len(step.stages) > 1:
            return False
        branch = re.search(_BRANCH, self._before(step))
        message = re.sub(r"""["']|\\n""", "", printing[1]).strip()
        return bool(branch and says_it_failed(message, branch[1] in ("||", "else")))

    def _is_dealt_with(self, step: Pipeline, following: Pipeline | None) -> bool:
        """Whether the script goes on to use the step's status. Printing it decides nothing."""
        if step.ending == "||":
            gives_up = re.match(_GIVES_UP, self._near(step.end))
            return not gives_up and not (following and self.announces_failure(following))
        if self._is_an_optional_function(step):
            return True
        if not following:
            return False
        after = self._near(step.end, following.end)
        if re.fullmatch(r" *; *(?:true|:)", after):
            return True
        next_words = self._near(following.start, following.end)
        if kept := re.fullmatch(_KEEPS_STATUS, next_words):
            return self._is_used(kept[1], following)
        only_prints = re.fullmatch(r"(?:echo|printf)\s[^|>]*", next_words)
        return not only_prints and bool(re.search(_STATUS, re.sub(_OTHER_CODE, "", after)))

    def _must_pass(self, step: Pipeline) -> bool:
        if not step.is_step or step.ending not in (";", ";;", "\n"):
            return False
        if step.start in self._own_rules:
            return False
        if re.match(r"[\s;]*\}", self._near(step.end)):
            return False  # it gives its status to a group, or to the caller of a function
        last_stage = self._near(step.stages[-1][0][0], step.end)
        if step.operator == "&&":
            whole = self._near(step.list_start, step.end)
            if whole.count("&&") == 1 and self.announces_failure(step):
                return False  # all is well if `grep -q TODO a && echo FAIL` finds nothing
            is_optional = re.fullmatch(_CLEANS_UP_IF, whole) or re.fullmatch(_PREPARES_IF, whole)
            return not (is_optional or re.fullmatch(_DECISION, last_stage))
        if len(step.stages) == 1 and self._first_word(step) in _BLOCKS and step.operator != "!":
            return False  # its own steps count
        if re.match(f"{_CLEANS_UP}|{_INCREMENT}", last_stage) or re.match(_KEEPS_HITS, last_stage):
            return False
        if last_stage.startswith("wait "):  # perhaps for a server that was just stopped
            before = re.sub(_OTHER_CODE, "", self._before(step))
            return not re.search(r"(?m)(?:^|[;&|] ?)\s*p?kill ", before)
        if re.match(r"\w+=", last_stage) and step.start in self._waits:
            return False  # state=$(probe)
        if kept := re.match(_KEEPS_ERROR, last_stage):
            return not self._is_used(kept[1], step)
        if step.ending == ";":  # a count may be zero, and an error may be saved to be read
            return not re.match(_COUNTS, last_stage) and not self._saves_for_later(step)
        return True

    def _is_a_wait(self, step: Pipeline) -> bool:
        """Whether it is a loop that tries until something is ready, so that early tries fail."""
        kind, body = self._first_word(step), self._near(step.start, step.end)
        ends_early = kind == "until" or (kind in ("for", "while") and "break" in body)
        return ends_early and "sleep " in body

    def _is_an_optional_function(self, step: Pipeline) -> bool:
        """Whether it is the body of a function that `trap` calls, or that has `|| true`."""
        if self._first_word(step) != "{":
            return False
        head = re.search(r"([\w-]+) ?\(\)\s*$", self._before(step))
        if not head:
            return False
        calls = rf"""(?<![\w-])(?:trap ["']?{head[1]}\b|{head[1]}{_IS_ALLOWED})"""
        return bool(re.search(calls, self._near(step.end)))

    def _saves_for_later(self, step: Pipeline) -> bool:
        """Whether its output goes to a file that a later step examines."""
        words = [self._near(*span) for span in step.stages[-1]]
        files = [file.strip("\"'") for sign, file in pairwise(words) if sign in (">", "&>")]
        return any(file != "/dev/null" and self._is_used(file, step) for file in files)

    def _is_used(self, name: str, step: Pipeline) -> bool:
        """Whether the script after the step does more with a variable or a file than show it."""
        rest = re.sub(_ONLY_SHOWS, "", self._near(step.end))
        return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-]|\.\w)", rest))

    def _after_set_plus_e(self) -> Iterator[Span]:
        """From each `set +e` to the next `set -e`, or to the end of its subshell."""
        start = None
        for step in self._found:
            words = self._near(step.start, step.end)
            if start is None:
                start = step.start if re.match(r"set +\+\w*e", words) else None
            elif re.match(r"set +-\w*e", words) or (words[0] == "(" and step.start < start):
                yield start, step.end
                start = None
        if start is not None:
            yield start, len(self._text)

    def _first_word(self, step: Pipeline) -> str:
        return self._near(*step.stages[0][0])

    def _before(self, step: Pipeline) -> str:
        return self._text[max(0, step.start - 200) : step.start]

    def _near(self, start: int, end: int | None = None) -> str:
        return self._text[start : min(end or len(self._text), start + _NEAR)]


def _offsets(spans: Iterable[Span]) -> set[int]:
    return {offset for start, end in spans for offset in range(start, end)}
