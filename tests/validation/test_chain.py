"""`audit --base`, on real repositories."""

import pytest

from plangate.diagnostic import UserError
from tests.support import Workspace
from tests.validation.bundle_support import SHOT, SPEC, deliver, findings, issue, judge, messages

KEPT = ".plangate/issues/BUG-1-item-stays"
DONE = {"Status": "Done", "Verification": "fixed.txt"}
GAP = {"Spec link/ID": "SPEC_GAP"}
MORE = SPEC + "- `CART-003` An empty cart says so.\n"
NO_COMMIT = "BUG-1-item-stays: is marked done, but no commit names it"
NO_ID = "BUG-1-item-stays: is a SPEC_GAP marked done, with no new requirement id"


@pytest.fixture
def base(project) -> str:
    deliver(project)
    return project.commit("Start")


def keep(project, changes) -> None:
    project.write(f"{KEPT}.md", issue({"Evidence links": f"[cart](../{SHOT})"} | changes))
    project.write(f"{KEPT}/{SHOT}", "One item stays.")
    project.write(f"{KEPT}/fixed.txt", "No item stays.")


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        (MORE, []),
        (SPEC.replace("includes tax", "is shown with tax"), []),
        ("".join(reversed(SPEC.splitlines(True))), []),
        (SPEC.replace("\n", "\r\n").encode("utf-16"), []),
        (SPEC.splitlines()[0], ["CART-002 was removed from specs/cart.md since main"]),
        (SPEC.replace("002", "020"), ["CART-002 was renumbered to CART-020 since main"]),
        (
            SPEC.replace("- `CART-002`", "- `CART-002` Prices are in euros.\n- `CART-003`"),
            ["CART-002 was renumbered to CART-003 since main"],
        ),
        (
            SPEC.replace("The total includes tax.", "Prices are in euros.")
            + "- `CART-003` Totals are shown with tax included.\n",
            ["CART-002 was renumbered to CART-003 since main"],
        ),
        (
            SPEC.replace("tax", "shipping") + "- `CART-003` Tax is shown on its own line.\n",
            [],
        ),
        (
            SPEC.replace("tax", "shipping") + "- `CART-003` Tax is included in the total.\n",
            ["CART-002 was renumbered to CART-003 since main"],
        ),
        (SPEC.replace(" includes tax", " is shown") + "- `CART-003` Tax is listed.\n", []),
        (
            SPEC.replace("The total includes tax.", "Withdrawn.")
            + "- `CART-003` The total includes tax and shipping.\n",
            [],
        ),
    ],
)
def test_ids_are_append_only(project, base, spec, said):
    project.write("specs/cart.md", spec)
    assert messages(project, "main") == said
    assert judge(project, "main").verdict == ("FAIL" if said else "PASS")
    assert messages(project) == []


def test_a_rewording_beside_a_new_requirement_on_its_subject_only_warns(project, base):
    reworded = SPEC.replace("The total includes tax.", "VAT is part of the sum.")
    project.write("specs/cart.md", reworded + "- `CART-003` The total includes shipping.\n")
    assert messages(project, "main") == ["CART-002 may have been renumbered to CART-003 since main"]
    assert judge(project, "main").verdict == "PASS"


def test_an_id_with_none_of_its_words_warns(project, base):
    project.write("specs/cart.md", SPEC.replace("The total includes tax", "Prices are in euros"))
    assert "CART-002 keeps none of the words" in project.run("audit", "--base", "main").stdout
    assert judge(project, "main").verdict == "PASS"


def test_specs_may_move_but_lose_no_id_on_the_way(project, base):
    project.config('[audit]\nspecs = ["specs/"]')
    project.write("specs/cart.md", SPEC.encode("utf-16-be"))
    before = project.commit()
    project.config('[audit]\nspecs = ["docs/"]')
    (project.root / "specs/cart.md").unlink()
    project.write("docs/cart.md", "### Requirement: CART-001\n\nEmpty removes every item.\n")
    assert messages(project, before) == [f"CART-002 was removed from specs/cart.md since {before}"]


def test_what_the_base_gained_later_was_not_removed(project, base):
    project.write("specs/cart.md", MORE)
    project.commit()
    project.git("switch", "-qc", "topic", base)
    assert messages(project, "main") == []


def test_a_project_below_the_top_of_its_repository(project):
    inner = Workspace(project.root / "apps/shop")
    deliver(inner)
    project.commit()
    inner.write("specs/cart.md", SPEC.splitlines()[0])
    assert messages(inner, "HEAD") == ["CART-002 was removed from specs/cart.md since HEAD"]


def test_finding_no_specs_is_never_silent(project):
    deliver(project)
    project.write("specs/cart.md", "Nothing has an id.")
    project.commit()
    assert [finding.severity for finding in findings(project, "HEAD")] == ["warning"]
    project.config('[audit]\nspecs = ["spces/"]')
    assert judge(project, "HEAD").verdict == "FAIL"


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("BUG-1: empty the whole cart", []),
        ("Empty the whole cart\n\nFixes bug-1-item-stays.", []),
        ("BUG-12: another matter", [NO_COMMIT]),
        ("Empty the whole cart", [NO_COMMIT]),
    ],
)
def test_done_needs_a_commit_that_names_it(project, base, message, said):
    keep(project, DONE)
    project.commit(message)
    assert messages(project, base) == said


@pytest.mark.parametrize(("message", "named"), [("Fix #7", True), ("Fix #70 in 7 ways", False)])
def test_a_numbered_issue(project, base, message, named):
    project.write("e2e-evidence/web/issues/007.md", issue(DONE | {"Verification": SHOT}))
    project.commit(message)
    assert judge(project, base).results["web"].verdict == ("PASS" if named else "FAIL")


@pytest.mark.parametrize(
    ("changes", "severity"),
    [
        ({"Verification": "gone.png"}, "error"),
        ({"Verification": "trust me", "Evidence links": ...}, "error"),
        ({"Verification": ..., "Evidence links": "gone.png"}, "error"),
        ({"Verification": ...}, "warning"),
    ],
)
def test_done_needs_evidence(project, base, changes, severity):
    keep(project, DONE | changes)
    project.commit("BUG-1")
    assert [(f.rule, f.severity) for f in findings(project, base)] == [("broken-chain", severity)]


@pytest.mark.parametrize("status", ["open", "not done", "[ ] done", "In progress"])
def test_an_open_issue_owes_no_chain(project, base, status):
    keep(project, GAP | {"Status": status})
    assert messages(project, base) == []


def test_a_gap_is_closed_by_a_new_id_only(project, base):
    keep(project, GAP)
    project.commit("File a gap")
    keep(project, DONE)  # an old id now stands where SPEC_GAP stood
    project.commit("BUG-1: close")
    assert messages(project, base) == [NO_ID]
    project.write("specs/cart.md", MORE)
    project.commit("Describe something else")
    assert messages(project, base) == [NO_ID]
    keep(project, DONE | {"Spec link/ID": "CART-003"})
    assert messages(project, base) == []


def test_the_issues_own_commit_may_add_the_id(project, base):
    keep(project, DONE | GAP)
    project.write("specs/cart.md", MORE)
    project.commit("BUG-1: say that the cart is empty")
    assert messages(project, base) == []


def test_the_fix_may_be_merged_before_the_issue_is_closed(project, base):
    keep(project, GAP)
    project.commit("File a gap")
    project.write("specs/cart.md", MORE)
    merged = project.commit("BUG-1: say that the cart is empty")
    keep(project, DONE | GAP)
    assert messages(project, merged) == []


def test_what_was_done_at_the_base_is_not_judged_again(project, base):
    keep(project, DONE | GAP)
    closed = project.commit("Close")
    assert messages(project, base) == [NO_COMMIT, NO_ID]
    assert messages(project, closed) == []


@pytest.mark.parametrize("ref", ["mian", "--all", "", "HEAD:specs"])
def test_an_unknown_ref_is_an_error(project, base, ref):
    with pytest.raises(UserError, match="git knows no commit"):
        judge(project, ref)


def test_a_shallow_clone_is_an_error(project, base, tmp_path):
    project.commit()
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), str(tmp_path / "clone"))
    done = Workspace(tmp_path / "clone").run("audit", "--base", "HEAD")
    assert done.returncode == 2
    assert "shallow" in done.stderr


def test_no_repository_is_an_error(project):
    deliver(project)
    with pytest.raises(UserError, match="git"):
        judge(project, "main")


def test_a_partial_clone_is_never_made_to_fetch(project, base, tmp_path):
    project.write("specs/cart.md", MORE)
    project.commit()
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "-q", "--filter=blob:none", project.root.as_uri(), str(tmp_path / "clone"))
    clone = Workspace(tmp_path / "clone")
    clone.git("config", "remote.origin.uploadpack", f"touch {tmp_path}/ran; git-upload-pack")
    assert "which this clone lacks" in clone.run("audit", "--base", base).stderr
    assert not (tmp_path / "ran").exists()
