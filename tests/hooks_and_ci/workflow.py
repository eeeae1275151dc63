"""Runs a workflow's real commands, each job in a clone of its own, with folders for artifacts."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.hooks_and_ci.expressions import expand, holds
from tests.hooks_and_ci.plans import parse_yaml
from tests.support import ROOT

ACTION = parse_yaml((ROOT / "action.yml").read_text())
_SHELLS = {None: ["bash", "-e"], "bash": ["bash", "--noprofile", "--norc", "-eo", "pipefail"]}


class Run:
    """With no `release` to install, the action uses the plangate that is installed already."""

    def __init__(self, repository: Path, folder: Path, release: Path | None = None):
        self.repository, self.folder, self.release = repository, folder, release
        self.artifacts = folder / "artifacts"
        self.python = Path(sys.executable)
        self.jobs: list[Job] = []
        self.context: dict[str, str] = {}

    def workflow(self, text: str) -> "Run":
        passed: dict[str, bool] = {}
        for name, spec in parse_yaml(text)["jobs"].items():
            needs = spec.get("needs", [])
            ready = all(passed[need] for need in ([needs] if isinstance(needs, str) else needs))
            started = holds(spec.get("if"), self.context, ready)
            passed[name] = started and all(list(self._matrix(name, spec)))
        return self

    def _matrix(self, name: str, spec: dict):
        axis = spec.get("strategy", {}).get("matrix", {}).get("platform", [None])
        for index, platform in enumerate(json.loads(expand(axis, self.context))):
            job = Job(self, name, self.folder / f"{name}-{index}", platform)
            context = self.context | {"github.job": name, "runner.temp": str(job.temp)}
            context |= {"matrix.platform": platform, "strategy.job-index": index}
            job.runner = expand(spec["runs-on"], context)
            job.passed = job.steps(spec["steps"], context)
            job.context = context
            for key, value in spec.get("outputs", {}).items():
                self.context[f"needs.{name}.outputs.{key}"] = expand(value, context)
            self.jobs.append(job)
            yield job.passed


class Job:
    def __init__(self, run: Run, name: str, folder: Path, platform: str | None):
        self.run, self.name, self.platform = run, name, platform
        self.workspace, self.temp = folder / "work", folder / "temp"
        self.temp.mkdir(parents=True)
        self.log = ""

    def steps(self, steps: list[dict], context: dict) -> bool:
        passed = True
        for step in steps:
            outcome, outputs = "skipped", {}
            if holds(step.get("if"), context, passed):
                worked, outputs = self._step(step, context)
                outcome, passed = "success" if worked else "failure", passed and worked
            context[f"steps.{step.get('id')}.outcome"] = outcome
            context |= {f"steps.{step.get('id')}.outputs.{k}": v for k, v in outputs.items()}
        return passed

    def _step(self, step: dict, context: dict) -> tuple[bool, dict]:
        if "run" in step:
            skipped = step.get("id") == "install" and not self.run.release
            return (True, {}) if skipped else self._shell(step, context)
        given = {key: expand(value, context) for key, value in step.get("with", {}).items()}
        name = step["uses"].partition("@")[0].rpartition("/")[2].replace("-", "_")
        return getattr(self, f"_{name}")(given) or (True, {})

    def _shell(self, step: dict, context: dict) -> tuple[bool, dict]:
        output, path, script = (self.temp / name for name in ("output", "path", "script"))
        output.write_text("")
        path.touch()
        script.write_text(expand(step["run"], context))
        environment = os.environ | {
            "PATH": os.pathsep.join([*path.read_text().splitlines(), os.environ["PATH"]]),
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(self.run.release),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_PATH": str(path),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(self.temp),
        }
        environment |= {key: expand(value, context) for key, value in step.get("env", {}).items()}
        done = subprocess.run(
            [*_SHELLS[step.get("shell")], script],
            cwd=self.workspace,
            env=environment,
            input="",
            capture_output=True,
            text=True,
        )
        self.log += done.stdout + done.stderr
        return not done.returncode, dict(x.split("=", 1) for x in output.read_text().splitlines())

    def _plangate(self, given: dict) -> tuple[bool, dict]:
        assert given.keys() <= ACTION["inputs"].keys()
        context = {f"inputs.{k}": given.get(k, v["default"]) for k, v in ACTION["inputs"].items()}
        passed = self.steps(ACTION["runs"]["steps"], context)
        return passed, {k: expand(v["value"], context) for k, v in ACTION["outputs"].items()}

    def _checkout(self, given: dict) -> None:
        subprocess.run(["git", "clone", "-q", self.run.repository, self.workspace], check=True)

    def _setup_python(self, given: dict) -> tuple[bool, dict]:
        return True, {"python-path": str(self.run.python)}

    def _upload_artifact(self, given: dict) -> None:
        artifact, pattern = self.run.artifacts / given["name"], self.workspace / given["path"]
        artifact.mkdir(parents=True)
        for file in pattern.parent.glob(pattern.name):
            shutil.copyfile(file, artifact / file.name)

    def _download_artifact(self, given: dict) -> None:
        assert given["merge-multiple"] == "true"
        for artifact in self.run.artifacts.glob(given["pattern"]):
            shutil.copytree(artifact, self.workspace / given["path"], dirs_exist_ok=True)

    def _upload_sarif(self, given: dict) -> None:
        self._upload_artifact({"name": "sarif", "path": given["sarif_file"]})
