"""Makes a task's `verify` write down each step that fails, since a shell gives only the last.

The script goes on just as it was written. Stopping would not do: a later step may put the user's
files back.
"""

import re
import shlex
from collections.abc import Iterator, Sequence
from functools import partial

from plangate.prose.commands import says_it_failed
from plangate.runner import logs, pipelines
from plangate.syntax.redact import redact
from plangate.syntax.shell import Pipeline, Span
from plangate.syntax.text import quote

# The last part gives the step's status back, and with `&&` it does not set off `set -e`.
_GUARD = "; {{ _pg=$?; [ $_pg = 0 ] || printf '%s %s\\n' $_pg {} >>{}; (exit $_pg) && :; }}"
_SAID = "said"  # in the record, in place of a status
_BRANCHES = ("&&", "||", "then", "else")
_PRINTS = r"""(?x) (?: echo (?:\ -e)? | printf ) \ ( (?: "[^"]*" | '[^']*' | [^"'<>] )*? )
    (?: \ 1?>&2 )?"""
_OWN_RULES = r"(?s)\bset +\+\w*e.*?(?:\bset +-\w*e|\Z)"  # from `set +e` to `set -e`
_BLOCKS = ("if", "case", "for", "while", "until")
# After `&&`, these make a condition of what is before them: `grep -q TODO a && exit 1`.
_DECISION = r"""(?xs) (?: [({] (?:.*[;\n])? \s* )?  # also as the last step of a group
    (?: (?: exit | return | break | continue | source | \. ) (?:[ ]\S+?)?
      | \w+= (?: \w* | \$\(\(.*\)\) ) | \(\(\w+\+\+\)\)  # bad=1, n=$((n + 1)) or ((n++))
    ) [\s;)}]*"""
_MAY_FAIL = r"""(?xs) (?: rm | p?kill | killall ) \s  # a clean-up
    | \(\(\w+\+\+\)\)
    | \w+= "? (?:\$\(|`) (?: (?:.*\|)? \s* (?:git[ ])? (?:[ef]?grep|rg) \s  # hits=$(grep a b)
                           | .* 2>&1 )  # an error message, kept to be read
"""
_COUNTS = r"(?:[ef]?grep|rg) +-[a-zA-Z]*c"
_SAVES_OUTPUT = r""".*\s> *["']?(?!/dev/|&)([^\s"']+)"""
_SAVES_STATUS = r"""(\w+)="?\$\?"?"""
_ONLY_SHOWS = r"(?<![^;&{\n])[ \t]*+(?:echo|printf|cat|tail|head|rm) (?>[^|;&\n]*)(?!\|[^|])"
_LOOKAHEAD = 4000  # characters, so that a long script costs no more for each step


def recording(script: str, record: str) -> str:
    """The script, made to add the status and the text of each failing step to the file `record`."""
    try:
        return pipelines.rewritten(script, partial(_guards, record))
    except ValueError:  # the shell may understand more of it
        return f"set -e\n{script}"


def first(record: str) -> str:
    """Words for the first step that failed, or "" if none did."""
    status, _, step = logs.ending(record, 2**20).partition("\n")[0].partition(" ")
    if status == _SAID:
        return f"gave its own result as a failure: {quote(redact(step))}"
    return f"had a step that exited {status}: {quote(redact(step))}" if status else ""


def _guards(record: str, text: str, found: Sequence[Pipeline]) -> Iterator[pipelines.Edit]:
    own_rules = [each.span() for each in re.finditer(_OWN_RULES, text)]
    for step in _steps_to_guard(text, found):
        words = text[step.start : step.end]
        line, file = shlex.quote(" ".join(words[:500].split())), shlex.quote(record)
        if _announces_failure(text, step):
            yield step.start, step.start, "{ "
            yield step.end, step.end, f"; printf '{_SAID} %s\\n' {line} >>{file}; }}"
        elif any(start <= step.start < end for start, end in own_rules):
            continue
        elif words.startswith("cd ") and step.operator != "&&":
            yield step.end, step.end, " || exit"  # or the next steps would work on another folder
        else:
            yield step.end, step.end, _GUARD.format(line, file)


def _steps_to_guard(text: str, found: Sequence[Pipeline]) -> Iterator[Pipeline]:
    """From the last to the first, so that a block comes before the steps in it."""
    excused: list[Span] = []  # where the script itself deals with a failure
    following = None
    for step in reversed(found):
        while excused and step.end <= excused[-1][0]:
            excused.pop()
        if not excused or step.start >= excused[-1][1]:
            is_dealt_with = _is_dealt_with(text, step, following)
            if is_dealt_with or step.operator == "!":
                excused.append((step.start, step.end))
            else:  # what feeds a pipe gives its output, and not its status
                source = step.stages[pipelines.first_viewer(text, step.stages) - 1]
                excused.append((step.start, source[0][0]))
            must_pass = following and not is_dealt_with and _must_pass(text, step)
            if must_pass or _announces_failure(text, step):
                yield step
        following = step


def _announces_failure(text: str, step: Pipeline) -> bool:
    """Whether the step is a branch such as `|| echo FAIL`, which leaves the script passing."""
    if not step.is_step or step.operator not in _BRANCHES or len(step.stages) > 1:
        return False
    printing = re.fullmatch(_PRINTS, text[step.start : step.end])
    message = re.sub(r"""["']|\\n""", "", printing[1]) if printing else ""
    return says_it_failed(message.strip())


def _is_dealt_with(text: str, step: Pipeline, following: Pipeline | None) -> bool:
    """Whether the script goes on to use the step's status. Printing it decides nothing."""
    if step.ending == "||":
        return True
    if not following:
        return False
    after = text[step.end : following.end]
    if re.fullmatch(r" *; *(?:true|:)", after):
        return True
    next_words = text[following.start : following.end]
    if saved := re.fullmatch(_SAVES_STATUS, next_words):
        return _is_used(saved[1], text, following.end)
    only_prints = re.fullmatch(r"(?:echo|printf)\s[^|>]*", next_words)
    return bool(re.search(r"\$\{?\?|PIPESTATUS", after)) and not only_prints


def _is_used(name: str, text: str, start: int) -> bool:
    """Whether the rest of the script does more with a variable or a file than show it."""
    rest = re.sub(_ONLY_SHOWS, "", text[start : start + _LOOKAHEAD])
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", rest))


def _must_pass(text: str, step: Pipeline) -> bool:
    if not step.is_step or step.ending not in (";", ";;", "\n"):
        return False
    if re.compile(r"[\s;]*\}").match(text, step.end):
        return False  # it gives its status to a group, or to the caller of a function
    last_stage = text[step.stages[-1][0][0] : step.end]
    if step.operator == "&&":
        return not re.fullmatch(_DECISION, last_stage)
    is_block = len(step.stages) == 1 and text[slice(*step.stages[0][0])] in _BLOCKS
    if is_block and step.operator != "!":
        return False  # its own steps are guarded
    if step.ending == ";":  # a count may be zero, and an error may be saved to be read
        saved = re.match(_SAVES_OUTPUT, last_stage)
        if re.match(_COUNTS, last_stage) or (saved and _is_used(saved[1], text, step.end)):
            return False
    if last_stage.startswith("wait ") and "kill " in text[max(0, step.start - 200) : step.start]:
        return False  # for a server that was just stopped
    return not re.match(_MAY_FAIL, last_stage)
