"""Tells when a change touches the tests that a check such as `pytest` finds by itself."""

import re

_TEST = r"""(?x)
    (?i: (?:^|/) (?: _*tests?_* | specs? | e2e | cypress | testdata | __snapshots__ ) / )
  | (?i: (?:^|[/._-]) (?: tests? | spec | cy ) (?: _[^/]* )? \.\w+ $ )  # test_a.py, a.spec.ts
  | [a-z0-9] (?: Tests? | Spec ) \.\w+ $                                # CartTest.java
  | \. (?: bats | feature ) $
"""
# These choose the tests that run, so even a new one can silence a test.
_SETTINGS = r"""(?x) (?:^|/) (?:
    conftest\.py | \.?pytest\.(?:ini|toml) | tox\.ini | noxfile\.py | \.rspec | phpunit\.xml.*
  | (?: jest | vitest | playwright | cypress | karma ) \. (?: config | conf | setup ) \.\w+
  | \.mocharc\.\w+
) $"""
# In pyproject.toml or setup.cfg: from [tool.pytest.ini_options] to the next table.
_PYTEST_TABLE = rb"(?ms)^\[tool[.:]pytest.*?(?=^\[|\Z)"
_SKIP = rb"""(?xi)  # Not `query.skip(2)` or `app.todo`, which a test may well use.
    # @pytest.mark.skip, t.Skip(), it.only(), @skip
    (?: @ | \b (?: it | test | describe | context | suite | t | this | self | mark | pytest
                 | unittest | concurrent | serial ) \. )
        (?: skip | xfail | expectedFailure | only\b | todo\b | fixme\b )
  | (?<![\w.]) skip\w*\( | \b (?: skip | todo ) : \s* true \b  # skip(), { skip: true }
  | \b x(?:it|describe|test) \b | (?: @ | \[ ) (?: ignore | disabled ) \b  # #[ignore]
    # In a runner's settings. A list such as ["/node_modules/"] hides no test.
  | collect_ignore | --deselect | --ignore[=\ ]\S{0,99}test | norecursedirs .{0,200} test
  | test(?:Path)?Ignore [^\]]{0,200} (?: test | spec )
  | //go:build  # a build tag can leave a Go test out
"""
_DEFINITION = rb"""(?x)  # def test_a, class TestA, func TestA, it("a"), #[test], @Test, [Fact]
    \b (?: def | function | func | class ) \s+ [tT]est
  | (?<![\w.]) (?: it | test ) \b [\w.]* \s* [("'`]
  | [@\[] (?: \w+:: )? (?: [tT]est | Fact | Theory ) \b
"""
_ASSERTION = rb"(?i)\b(?:assert|expect|should|require\.|t\.(?:error|fatal))"
_COMMENT = rb"(?m)(?:^|[ \t])(?:#(?!\[)|//(?!go:)).*"  # not `#[ignore]` or `//go:build`


def touches(path: str, before: bytes | None, after: bytes) -> bool:
    """Whether an existing test changes, or the choice of tests. `before` is None for a new file."""
    if re.search(_SETTINGS, path):
        return True
    if before is None or path.lower().endswith((".md", ".rst")):
        return False
    if path.endswith(("pyproject.toml", "setup.cfg")):
        return re.findall(_PYTEST_TABLE, before) != re.findall(_PYTEST_TABLE, after)
    if path.endswith(".rs") and b"#[cfg(test)]" in before:  # Rust keeps tests beside the code
        return before.partition(b"#[cfg(test)]")[2] not in after or weakens(before, after)
    return bool(re.search(_TEST, path))


def weakens(before: bytes, after: bytes) -> bool:
    """Whether a test file gains a skip, or loses a test or an assertion. Comments are ignored."""
    before, after = re.sub(_COMMENT, b"", before), re.sub(_COMMENT, b"", after)

    def gained(pattern: bytes) -> int:
        return len(re.findall(pattern, after)) - len(re.findall(pattern, before))

    return gained(_SKIP) > 0 or gained(_DEFINITION) < 0 or gained(_ASSERTION) < 0
