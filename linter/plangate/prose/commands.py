"""Whether the text in a place for a command is one, and whether it is meant to pass."""

import re

_NO_COMMAND = r"""(?x)
    (?i: missing | none | n/a | tbd | todo | manual | skip | no | not | see | same | run )
        (?![\w./=-])
  | (?!Rscript|MSBuild) [A-Z][A-Za-z]*+ (?![\w./=-])  # a sentence: "Open the page"
  | [\[{(] [A-Za-z][\w ,/-]*+ [\]})] \s*$  # [test command]
  | (?: click | tap | visit | navigate | verify | confirm | ensure | check | inspect ) \ (?!-)
  | [\w.]++ (?: \( (?!\)\s*\{) | \ [=!]=\  )  # code: parse("x") == 3
  | (?! \./ | scripts/ | bin/ ) [\w./-]+ \. (?!sh$|exe$|bat$|cmd$) [a-z]++ $  # a file: README.md
  | <
  | [^\w\s!(\[{./~$"':]  # a bullet or a dash
  | echo \ [^|;&>\n]*+ $  # it can only pass
"""
_UNFILLED = r"""(?x)
    (?<![$\w@%^]) \{ [a-z]++ [_ ] [a-z_ ]++ \}  # {test_file}
  | \s < [a-z][\w -]*+ (?<!\ ) > (?!\S)  # <port>
"""
# `npm test passes` or `make (should exit 0)`
_REMARK = r"""(?xm)
    \s (?: passes | succeeds | (?:exits|returns)\ \d | should\ \w | must\ \w | [—→] \s )
  | \w \ \( [a-z]++ \ [^()]*+ \) \s*$
"""
# `touch the Save button`. Only `echo` takes a sentence without quotes.
_SENTENCE = r"""(?xm)
    (?: ^ | [;&|(] ) (?! [^;&|(\n]*? \becho\b ) [^;&|(\n]*?
    \w \ (?: the | an | sure | that | and | or | is | are | it | with | to | of ) \ \w
"""
_QUOTED = r"""(?s)"(?>(?:[^"\\]|\\.)*)"|'[^']*+'|(?<!\S)#[^\n]*+|<<.*+"""
_FAILS_FIRST = r"""(?x)
    \bRED\b (?! .* \bGREEN\b )
  | (?i: \b expect\w* \ (?:to\ )? fail | \b (?:should|must) \ fail )
"""
_WRITES_FAILING = r"(?i)\b(?:write|add|create)\ (?:\w+\ )?failing\b(?!.*\b(?:implement|then|green))"
_WANTS_FAILURE = r"""(?x)
    \|\| \s* true \s* $  # its author does not say that it passes
  | \| \s* grep \s+ (?:-[a-uw-zA-Z]+\s+)* ["']? \(?
        (?i: (?:error\\?\|)? fail\w* (?:\\?\|error)? ) \)? ["']? \s* (?: $ | &&\s*echo[^|]*$ )
  | ^ ! \s+ (?:\S+\ ){0,2} (?: pytest | vitest | jest | test(?!\ -) ) \b
"""


def is_command(text: str) -> bool:
    """False for a placeholder, for prose, and for a command with prose after it."""
    code = re.sub(_QUOTED, lambda found: "" if found[0][0] == "#" else "''", text).strip()
    if not code or re.match(_NO_COMMAND, code):
        return False
    return not any(re.search(prose, code) for prose in (_UNFILLED, _REMARK, _SENTENCE))


def expects_failure(command: str, task: str = "") -> bool:
    """As for tests that are written first. `task` is the name of the step that it checks."""
    said = re.findall(r"(?m)(?:\becho |(?<!\S)# ).*+", command)
    if any(re.search(_FAILS_FIRST, text) for text in (task, *said)):
        return True
    return bool(re.search(_WRITES_FAILING, task) or re.search(_WANTS_FAILURE, command))
