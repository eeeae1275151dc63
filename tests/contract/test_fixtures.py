"""Each rule of the contract has a project that makes it fire, and one that does not."""

import pytest

from plangate.rules.audit import CONTRACT
from tests.contract.support import judge
from tests.support import FIXTURES


@pytest.mark.parametrize("kind", ["fires", "silent"])
@pytest.mark.parametrize("rule", dict(CONTRACT))
def test_fixture(project, rule, kind):
    """A fixture's `base` folder is its project one commit earlier."""
    fixture, base = FIXTURES / "rules" / rule / kind, None
    if (fixture / "base").is_dir():
        project.copy(fixture / "base")
        base = project.commit()
    project.copy(fixture)
    project.config('[audit]\nspecs = ["/specs/"]')
    project.commit("BUG-1: empty the whole cart")
    audit = judge(project, base)
    assert {each.rule for each in audit.report.findings} == ({rule} if kind == "fires" else set())
    assert audit.exit_status == (kind == "fires")
