"""What the .vsix holds, and what it promises to the editor."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import plangate
from plangate import formats
from tests.support import ROOT, TASKS


@pytest.fixture
def manifest(unpacked) -> dict:
    return json.loads((unpacked / "package.json").read_text())


def test_it_has_the_version_of_plangate(manifest):
    assert manifest["version"] == plangate.__version__


def test_it_asks_for_the_oldest_editor_that_its_client_allows(manifest, node_modules):
    client = json.loads((node_modules / "vscode-languageclient/package.json").read_text())
    assert manifest["engines"]["vscode"] == client["engines"]["vscode"]


@pytest.mark.parametrize(
    "format", [each for each in formats.FORMATS if each.schema], ids=lambda each: each.kind
)
def test_the_schema_of_a_format_is_offered_for_its_files(manifest, unpacked, format):
    path = f"schemas/{format.schema}.schema.json"
    offers = manifest["contributes"]["jsonValidation"] + manifest["contributes"]["yamlValidation"]
    [globs] = [offer["fileMatch"] for offer in offers if offer["url"] == f"./{path}"]
    endings = [ending for ending in format.endings if ending != ".md"]
    wanted = {f"**/{marker}/*{ending}" for marker in format.markers for ending in endings}
    assert {glob for glob in globs if not glob.startswith("!")} == wanted
    assert (unpacked / path).read_bytes() == (ROOT / path).read_bytes()


def test_the_json_service_of_vs_code_applies_the_schema_to_tasks_only(
    project, unpacked, node_modules
):
    if not (node_modules / "vscode-json-languageservice").exists():
        pytest.skip("PLANGATE_NODE_MODULES has no vscode-json-languageservice")
    others = [project.write(path, "{}") for path in (f"{TASKS}/a.result.json", "tasks/a.json")]
    files = [project.task("a"), project.task("b", status="started"), *others]
    command = ["node", Path(__file__).with_name("schema_mapping.cjs"), unpacked, *files]
    counts = subprocess.check_output(command, env=os.environ | {"NODE_PATH": str(node_modules)})
    assert json.loads(counts) == [0, 1, 0, 0]


def test_it_has_the_licence_of_the_client_and_of_all_that_the_client_needs(unpacked, node_modules):
    notices = (unpacked / "ThirdPartyNotices.txt").read_text("utf-8")
    client = node_modules / "vscode-languageclient"
    needed = json.loads((client / "package.json").read_text())["dependencies"]
    assert (client / "License.txt").read_text("utf-8").strip() in notices
    for name in ("vscode-jsonrpc", "vscode-languageserver-types", *needed):
        assert f"== {name} " in notices
