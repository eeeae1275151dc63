"""Every rule has a project under fixtures/rules that makes it fire, and one that does not."""

import pytest

from plangate.rules import RULES
from tests.support import FIXTURES

GATE = [name for name, rule in RULES.items() if rule.pass_ != "audit"]


@pytest.mark.parametrize("rule", GATE)
def test_fires_alone(rule, project, snapshot):
    project.copy(FIXTURES / "rules" / rule / "fires")
    assert set(project.rules()) == {rule}
    assert project.run().stdout == snapshot


@pytest.mark.parametrize("rule", GATE)
def test_stays_silent(rule, project):
    project.copy(FIXTURES / "rules" / rule / "silent")
    report = project.check()
    assert rule not in [finding.rule for finding in report.findings]
    assert report.verdict == "READY"


@pytest.mark.parametrize("rule", GATE)
def test_what_is_called_fixable_gets_fixed_and_stays_so(rule, project):
    project.copy(FIXTURES / "rules" / rule / "fires")
    unfixable = [each.message for each in project.check().findings if not each.fixable]
    project.run("fix", "--write")
    assert [each.message for each in project.check().findings] == unfixable
    assert project.run("fix").stdout == ""


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_has_a_page(rule):
    assert rule.summary.endswith(".")
    assert len(rule.summary) < len(rule.page) <= 1024  # GitHub's limit for a SARIF description
