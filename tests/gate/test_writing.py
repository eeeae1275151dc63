"""Several files are written all together, or not at all."""

import os

import pytest

from plangate.project.files import write_all
from tests.support import TASKS


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def test_a_write_leaves_only_the_files(project):
    project.write("a", "old")
    write_all({str(project.root / name): b"new" for name in "ab"})
    assert contents(project.root) == {"a": b"new", "b": b"new"}


@pytest.mark.parametrize("order", ["abx", "bxa", "axb", "xab"])
def test_a_file_that_cannot_be_replaced_leaves_the_others_as_they_were(project, order):
    project.write("a", "old")
    project.touch("x/inside")
    with pytest.raises(OSError) as raised:
        write_all({str(project.root / name): b"new" for name in order})
    assert raised.value.filename == str(project.root / "x")
    assert contents(project.root) == {"a": b"old"}


@pytest.mark.posix
def test_a_file_that_is_put_back_keeps_its_permissions(project):
    file = project.write("a", "old")
    file.chmod(0o440)
    project.touch("x/inside")
    with pytest.raises(IsADirectoryError):
        write_all({str(project.root / name): b"new" for name in "ax"})
    assert file.stat().st_mode & 0o777 == 0o440


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to replace an open file")
@pytest.mark.parametrize("held", "bcd")
def test_a_fix_changes_nothing_while_a_file_is_held_open(project, held):
    files = {name: project.task(name, file_scope=["x (new)"]) for name in "abcd"}
    before = contents(project.root / TASKS)
    with files[held].open():
        result = project.run("fix", "--write")
    assert result.returncode == 2
    assert f"{held}.json: is open in another program" in result.stderr
    assert contents(project.root / TASKS) == before
