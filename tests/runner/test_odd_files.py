"""Every kind of file lands, shows in a diff that git takes, and is undone, byte for byte."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.runner.support import RESULT, WORK, configure, files, run, verdict
from tests.support import Workspace

NAMES = ["two words", "new\nline", 'quo"te\\', "-rf", ":(top)*", "tiếng"]
if sys.platform == "linux":  # macOS refuses a name that is not UTF-8
    NAMES.append(os.fsdecode(b"caf\xe9"))
CHANGE = r"""
cd odd
for name in names/*; do echo edited >>"$name"; cp -- "$name" "$name.copy"; done
rm file; mkdir file; echo inner >file/inner
rm -r folder; echo flat >folder
rm link; echo real >link
rm plain; ln -s nowhere plain
rm linked; mkdir linked; echo own >linked/kept
rm -r moved; ln -s target moved
ln -s . loop
chmod +x script; chmod -x program
printf '\0\377new' >binary; printf 'a\r\nB\r\nno end' >crlf; printf 'caf\351 new\n' >latin
: >empty; mv Case case
"""


@pytest.fixture
def odd(project):
    for name in NAMES:
        project.write(f"odd/names/{name}", "old\n")
    for name in "file folder/deep/x plain target/kept moved/kept script program Case".split():
        project.write(f"odd/{name}", f"{name}\n")
    project.write("odd/binary", b"\0\xffold")
    project.write("odd/crlf", b"a\r\nb\r\n")
    project.write("odd/latin", b"caf\xe9\n")
    (project.root / "odd/program").chmod(0o755)
    (project.root / "odd/link").symlink_to("target/kept")
    (project.root / "odd/linked").symlink_to("target")
    project.task("a", file_scope=["odd/"])
    configure(project, CHANGE)
    return project


def copy_of(project, name) -> Workspace:
    return Workspace(shutil.copytree(project.root, project.root.parent / name, symlinks=True))


def changed_by_hand(project) -> dict:
    copy = copy_of(project, "by hand")
    subprocess.run(["sh", "-ec", CHANGE], cwd=copy.root, check=True)
    return files(copy)


def test_they_land_and_are_undone(odd):
    before, wanted = files(odd), changed_by_hand(odd)
    odd.commit()
    assert (verdict(run(odd)), files(odd)) == ("PASS", wanted)
    assert odd.run("status").returncode == 0
    assert (odd.run("undo", "a").returncode, files(odd)) == (0, before)


def test_they_are_taken_out_and_put_back_for_a_retry(odd):
    before, wanted = files(odd), changed_by_hand(odd)
    configure(odd, CHANGE, verify="test ! -e odd/empty || test -e $OUT/mended")
    assert (verdict(run(odd)), files(odd)) == ("FAIL", before)
    result = run(odd, "--worker", "touch $OUT/mended", "--validator", "echo VERDICT: PASS")
    assert (verdict(result), files(odd)) == ("PASS", wanted)


def test_git_apply_takes_their_diff(odd):
    copy = copy_of(odd, "copy")
    # git apply itself refuses to write into a folder that takes the place of a link.
    run(odd, "--worker", CHANGE.replace("rm linked; mkdir linked; echo own >linked/kept", ""))
    patch = odd.run("diff", encoding=None).stdout
    subprocess.run(["git", "apply"], input=patch, cwd=copy.root, check=True)
    assert files(copy) == files(odd)


def test_they_are_committed(odd):
    odd.commit()
    assert (verdict(run(odd, "--commit")), odd.git("status", "--porcelain")) == ("PASS", "")


@pytest.mark.parametrize("worker", ["echo new >key.pem", "rm key.pem", "mv key.pem new.pem"])
def test_a_private_file_stays_private_when_its_change_is_taken_out(project, worker):
    key = project.write("key.pem", "old\n")
    key.chmod(0o600)
    project.task("a", file_scope=["key.pem", "new.pem (new)"], verify="false")
    configure(project, worker)
    run(project)
    assert (key.read_text(), key.stat().st_mode & 0o777) == ("old\n", 0o600)


def test_a_file_that_a_worker_made_private_lands_private(project):
    project.task("a", file_scope=["key.pem (new)"])
    configure(project, "umask 077; echo secret >key.pem")
    run(project)
    assert (project.root / "key.pem").stat().st_mode & 0o777 == 0o600


def test_the_users_empty_folder_outlives_a_failed_task(project):
    (project.root / "src").mkdir()
    project.task("a", verify="false")
    configure(project)
    run(project)
    assert os.listdir(project.root / "src") == []


def test_a_change_is_not_written_through_a_link_to_a_folder(project):
    outside = Workspace(project.root.parent / "outside")
    project.task("a")
    configure(project, f'{WORK}; ln -s "$OUT/outside" "$PLANGATE_CHECKOUT/src"')
    assert (verdict(run(project)), files(outside)) == ("FAIL", {})


def test_a_link_into_the_checkout_does_not_let_a_worker_edit_it(project):
    project.write("real/app.txt", "old\n")
    (project.root / "current").symlink_to(project.root / "real")
    project.task("a", file_scope=["real/app.txt"])
    configure(project, "echo broken >current/app.txt; exit 1")
    run(project)
    assert project.read("real/app.txt") == "old\n"


def test_a_link_that_leaves_the_project_can_be_read_in_a_workspace(project):
    project.write("../shared/settings", "shared\n")
    (project.root / "settings").symlink_to("../shared/settings")
    project.task("a")
    configure(project, f"set -e; cat settings; {WORK}")
    assert verdict(run(project)) == "PASS"


def test_a_plan_folder_that_is_a_link(project):
    project.task("a")
    home = project.root / ".oh-my-link"
    home.symlink_to(home.rename(project.root.parent / "plans"))
    configure(project, f"""{WORK}; echo '{{"status": "done"}}' >{RESULT}""")
    assert verdict(run(project)) == "PASS"
