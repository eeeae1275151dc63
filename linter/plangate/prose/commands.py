"""Whether the text that a plan gives as a command is one, and whether it is meant to pass."""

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
    \s (?: passes | succeeds | completes | (?:exits|returns)\ \d | should\ \w | must\ \w | [—→] \s )
  | [\w/] \ \( [a-z]++ \ [^()]*+ \) \s*$
"""
# `touch the Save button`. Only `echo` takes a sentence without quotes.
_SENTENCE = r"""(?xm)
    (?: ^ | [;&|(] ) (?! [^;&|(\n]*? \becho\b ) [^;&|(\n]*?
    \w \ (?: the | an | sure | that | and | or | is | are | it | with | to | of ) \ \w
"""
# GSD's template asks for "MISSING — Wave 0 must create …" where there is no test yet.
_NO_CHECK = r"(?i)\W*+(?:$|(?:missing|none|n/a)(?![\w./=]))"
# Programs that are often given plain words, as in `make docs` or `npm run lint`.
_TOOLS = frozenset(
    """alembic bash bats bazel biome buf bun bundle bunx cargo cat cd cmake composer curl
    dart dbt deno diff docker dotnet echo env eslint flutter forge git go gofmt gradle
    gradlew grep hatch helm hugo isort jest just kubectl ls make mise mix mocha mvn mvnw
    mypy ninja nix node nox npm npx nx oxlint pdm php phpstan phpunit pipenv pixi
    playwright pnpm poetry prettier prisma pylint pyright pytest python rails rake rg
    rspec rubocop ruff sbt semgrep sh shellcheck sqlx stylelint supabase swift task
    terraform timeout tox turbo uv uvx vitest which yamllint yarn""".split()
)
_SUBCOMMANDS = frozenset("analyze build check compile lint run test validate verify".split())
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
_FAILURE_LABEL = r"""(?x)
    [❌✗]
  | \W*+ (?: FAIL (?![\w-]) | (?: FAILED | ERROR | MISSING ) (?: $ | : (?!\ 0$) ) )
"""
# These may also describe what a test has found, as in `&& echo "status: FAILED"`.
_FAILURE_WORDS = r"""(?xi)
    \W*+ (?: fail(?:ed)? | missing ) (?![\w-]) | \W*+ error (?: $ | : )
  | (?! .* (?: ✓ | \b (?: pass | ok | no | nothing | correctly ) \b ) )  # "OK: no test failed"
    .* [\ _] (?: fail(?:ed)? | missing ) \W*+ $
"""
_IS_MEANT = r"\bRED\b|(?i:as expected|\(expected\)|retrying|continuing|falling back|\(optional\))"


def is_command(text: str) -> bool:
    """False for a placeholder, for prose, and for a command with prose after it."""
    code = _unquoted(text)
    if not code or re.match(_NO_COMMAND, code):
        return False
    return not any(re.search(prose, code) for prose in (_UNFILLED, _REMARK, _SENTENCE))


def is_phrase(text: str) -> bool:
    """Whether text that is not marked as code is only words, such as "touch Save button".

    Many English verbs are programs too, so a command needs a known tool, a flag or a path.
    """
    first_line = _unquoted(text).partition("\n")[0]
    program, *rest = first_line.replace("''", "").split() or [""]
    if not rest or not program.isalpha() or program in _TOOLS or rest[0] in _SUBCOMMANDS:
        return False
    if any(word.startswith(("-", "|", "&", ">", "<", "$")) for word in rest):
        return False
    plain = [word for word in rest if word.rstrip(",.:").isalpha()]
    return len(plain) == len(rest) or len(plain) > 1


def says_there_is_none(text: str) -> bool:
    return bool(re.match(_NO_CHECK, text))


def expects_failure(command: str, task: str = "") -> bool:
    """Whether the command is meant to fail, as a test written first is. `task` is a title."""
    said = re.findall(r"(?m)(?:\becho |(?<!\S)# ).*+", command)
    if any(re.search(_FAILS_FIRST, text) for text in (task, *said)):
        return True
    return bool(re.search(_WRITES_FAILING, task) or re.search(_WANTS_FAILURE, command))


def says_it_failed(message: str, follows_failure: bool) -> bool:
    """Whether a check gives its own result as a failure. After `||`, a milder word is enough."""
    is_said = re.match(_FAILURE_LABEL, message)
    is_said = is_said or (re.match(_FAILURE_WORDS, message) if follows_failure else None)
    return bool(is_said) and not re.search(_IS_MEANT, message)


def _unquoted(text: str) -> str:
    """The text without comments, and with `''` for each quoted string and here-document."""
    return re.sub(_QUOTED, lambda found: "" if found[0][0] == "#" else "''", text).strip()
