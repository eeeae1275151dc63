import pytest

from tests.formats.gsd_plans import plan
from tests.runner.plans import ready, step


def prepared(project, text="", command="true", files=None):
    project.touch("web/app.ts", "shop/cart.py")
    plan(project, "03-01", files=files, body=f"{text}\n{step('Build', command)}")
    return ready(project)["03-01"]


@pytest.mark.parametrize(
    "root",
    ["/home/kim/dev/x", "/Users/kim/x", r"C:\Users\kim\x", "/mnt/d/code/x", "/workspace", "OWN"],
)
def test_text_scope_and_command_agree(project, root):
    root = root.replace("OWN", str(project.root))
    path = f"{root}/web/app.ts"
    task = prepared(project, f"Edit `{path}`.", f"cd {root} && cat {path}", [path])
    assert "Edit `web/app.ts`." in task.text
    assert task.scope == ["web/app.ts"]
    assert task.verify == "cat web/app.ts"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("cd /home/k/x/web && cat /home/k/x/shop/cart.py", "cd web && cat ../shop/cart.py"),
        ("cd web && cd /home/k/x/shop", "cd web && cd ../shop"),
        ("(cd /home/k/x/web) && /home/k/x/run.sh", "(cd web) && ./run.sh"),
        ("cd /home/k/dev/shop && cat /home/k/dev/shop/shop/cart.py", "cat shop/cart.py"),
    ],
)
def test_a_command_keeps_its_meaning_after_cd(project, written, meant):
    assert prepared(project, command=written).verify == meant


@pytest.mark.parametrize(
    "path",
    [
        "/home/kim/.claude/web/app.ts",
        "/home/kim/other/web/theirs.ts",
        "/home/kim/x2/notes.txt",
        "https://example.com/home/kim/x/web/app.ts",
        "/api/web/app.ts",
    ],
)
def test_other_paths_stay(project, path):
    assert f"See {path}\n" in prepared(project, f"See {path}", "cd /home/kim/x && ls").text
