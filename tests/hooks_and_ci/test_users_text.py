"""Ids, titles, paths and criteria stay text, whoever reads the output."""

import json
import re
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from plangate.output import markdown, mermaid, terminal
from plangate.syntax.text import printable
from tests.hooks_and_ci import plans
from tests.hooks_and_ci.log import commands
from tests.support import TASKS, task

AWKWARD = [
    "a\n::error::second line",
    "::warning::first",
    "a\r::notice::b\u2028c\x85d",
    "x ##[error]y",
    "100%0A::debug::b",
    "${{ github.sha }}",
    "a | b \\| c",
    "\"double\" 'single'",
    "`code` ``` ~~~ ~~s~~",
    "<b>bold</b> <!-- &amp;",
    "\x1b[31mred\x1b]0;t\x07",
    "[link](1) ![i](x) {0}",
    "**bold** _it_ $x$ # h",
    "@name www.example.invalid",
    '"] --> n0; end',
    "direction TB",
    "%%{init: {}}%% %% c",
    "#35; fa:fa-car $$x$$",
    "style a:#f00; classDef b:#0f0;",
    "1. - 日本語 😀 \ud800",
    "- item",
    "fa:fa-car \\n ﬂ°lt¶ß",
]
OURS = {"h1", "h2", "p", "ol", "ul", "li", "strong", "code", "pre"}
OURS |= {"table", "thead", "tbody", "tr", "th", "td"}


def put(project, name, **fields):
    project.write(f"{TASKS}/{name}.json", json.dumps(task(name, **fields), indent=1))


@pytest.fixture
def blocked(project):
    """Each text is quoted in some finding."""
    for number, words in enumerate(AWKWARD):
        fields = {"acceptance_criteria": [f"It works correctly {words}"], "depends_on": [words]}
        put(project, f"t{number}", title=words, file_scope=[f"../{words}", words], **fields)
        put(project, f"u{number}", link_id=words + "!")
    project.write(f"{TASKS}/x\n::error::name ##[error]<i>.json", "{")
    return project


@pytest.mark.parametrize("format", ["text", "concise", "json", "sarif", "github", "markdown"])
def test_no_format_steers_a_terminal_or_the_runner(blocked, monkeypatch, format):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    done = blocked.run("--format", format, encoding=None)
    printed = done.stdout.decode()
    assert done.returncode == 1 and "second line" in printed
    assert printed.replace("\n", "").isprintable()
    titles = [command.properties.get("title", "") for command in commands(printed)]
    assert bool(titles) == (format == "github")
    assert all(title.startswith("plangate") for title in titles)


def test_the_hooks_steer_nothing(blocked, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    printed = blocked.run("hook").stdout
    assert "second line" in printed and commands(printed) == []
    told = blocked.run("agent-hook", input='{"hook_event_name": "Stop"}').stderr
    assert "Issues found" in told and (printed + told).replace("\n", "").isprintable()


def test_json_keeps_its_data_when_made_inert(blocked):
    assert json.loads(blocked.run("--format", "json").stdout) == blocked.check().to_dict()


def test_a_line_that_starts_with_users_text_is_no_command():
    text = "::error::a\n     ::add-mask::b\n\u00a0::debug::c\nstd::vector ###[error]\n"
    assert len(commands(text)) == 4 and commands(terminal.inert(text)) == []
    assert "std::vector" in terminal.inert(text)


def test_step_outputs_stay_one_line_each(project, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_OUTPUT", str(tmp_path / "output"))
    name = "a ${{ x }} 'é' ##[error]"
    put(project, name, file_scope=["a.py (new)"])
    assert commands(project.run("--format", "github").stdout) == []
    verdict, waves = (tmp_path / "output").read_text().splitlines()
    assert (verdict, json.loads(waves.removeprefix("waves="))) == ("verdict=READY", [[name]])


def test_sarif_messages_hold_no_link_or_placeholder_of_the_users(blocked):
    results = json.loads(plans.sarif_log(blocked.check()))["runs"][0]["results"]
    quoted = [r["message"]["text"] for r in results if "[link" in r["message"]["text"]]
    assert quoted and not any("[link](1)" in text for text in quoted)
    assert not any("{" in text.replace("{{", "") for text in quoted)


def html(text: str) -> str:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)


def test_the_markdown_report_has_only_our_markup(blocked):
    page = html(markdown.render(blocked.check()))
    assert set(re.findall(r"<([^\s/>]+)", page)) <= OURS
    assert page.count("<pre>") == page.count("<h1>") == 1
    assert page.count("<strong>") == len(blocked.check().findings)


@pytest.mark.parametrize("words", AWKWARD, ids=ascii)
def test_markdown_shows_the_text_as_written(words):
    shown = printable(words).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    shown = shown.replace('"', "&quot;")
    assert html(markdown.escape(words)).replace("\u200b", "") == f"<p>{shown}</p>\n"
    table = html("\n".join(markdown.table(["A", "B"], [[words, "end"]])))
    assert f"<td>{shown}</td>\n<td>end</td>" in table.replace("\u200b", "")


DRAW = """async chart => {
    document.body.innerHTML = (await mermaid.render("chart", chart)).svg;
    const all = selector => [...document.querySelectorAll(selector)];
    const lefts = all(".node").map(node => node.getBoundingClientRect().left);
    return {
        labels: all(".node").map(node => node.textContent),
        edges: all(".flowchart-link").length,
        rightwards: lefts.every((left, n) => !n || lefts[n - 1] < left),
    };
}"""


def drawn(script: Path, charts: list[str]) -> list[dict]:
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = driver.chromium.launch(executable_path=chromium, args=offline)
        page = browser.new_page(offline=True)
        page.add_script_tag(path=script)
        return [page.evaluate(DRAW, chart) for chart in charts]


def unspaced(text: str) -> str:
    """Mermaid wraps a label where it likes."""
    return re.sub(r"[\s\u200b]", "", text)


def test_real_mermaid_draws_our_graphs_as_meant(project, node_package):
    script = node_package("mermaid") / "dist/mermaid.min.js"
    for number, words in enumerate(AWKWARD):
        put(project, f"t{number}", title=words, depends_on=[f"t{number - 1}"] * (number > 0))
    charts = [project.run("waves", "--format", "mermaid").stdout]
    charts.append(mermaid.render(project.check().plans[0].context.graph, marked={"t1"}))
    labels = [unspaced(f"t{number}{printable(words)}") for number, words in enumerate(AWKWARD)]
    for picture in drawn(script, charts):
        assert list(map(unspaced, picture["labels"])) == labels
        assert (picture["edges"], picture["rightwards"]) == (len(AWKWARD) - 1, True)
