"""Every audit rule has a project under fixtures/rules that makes it fire, and one that does not."""

import pytest

from plangate.rules import RULES
from tests.support import FIXTURES
from tests.validation.support import report

AUDIT = [name for name, rule in RULES.items() if rule.pass_ == "audit"]


def audit(project, rule: str, kind: str):
    """A fixture's `base` folder is its project one commit earlier."""
    fixture, options = FIXTURES / "rules" / rule / kind, []
    if (fixture / "base").is_dir():
        project.copy(fixture / "base")
        project.git("tag", "base", project.commit())
        options = ["--base", "base"]
    project.copy(fixture)
    project.config('[audit]\nspecs = ["/specs/"]')
    project.commit("BUG-1: empty the whole cart")
    done = project.run("audit", "--format", "text", *options)
    return done, {finding["rule"] for finding in report(project)["findings"]}


@pytest.mark.parametrize("rule", AUDIT)
def test_fires_alone(project, rule, snapshot):
    done, rules = audit(project, rule, "fires")
    assert (rules, done.returncode) == ({rule}, RULES[rule].severity == "error")
    assert done.stdout == snapshot


@pytest.mark.parametrize("rule", AUDIT)
def test_stays_silent(project, rule):
    done, rules = audit(project, rule, "silent")
    assert (rules, done.returncode) == (set(), 0)
