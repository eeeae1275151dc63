"""Real plans, in trees rebuilt from their repositories' file lists."""

import csv

from plangate.engine import fix


def test_real_plans_have_just_the_known_conflicts_and_one_fix_mends_them(project, shared):
    corpus = shared / "corpus"
    with open(corpus / "expected.tsv", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    folders = sorted((corpus / "oh-my-link").iterdir())
    assert folders
    for folder in folders:
        project.clear()
        project.copy(folder)
        project.rebuild(corpus / "gsd" / (folder.name.rpartition("__")[0] + ".tree"))
        errors = [each for each in project.check().findings if each.blocks]
        pairs = [
            set(r["tasks"].split(",")) for r in rows if r["folder"] == f"oh-my-link/{folder.name}"
        ]
        assert all(any(pair <= set(each.tasks) for each in errors) for pair in pairs)
        for each in errors:
            assert each.rule == "file-conflict"
            assert set(each.tasks) <= set().union(*pairs)
        assert fix.mend(project.check()).after.verdict == "READY"
