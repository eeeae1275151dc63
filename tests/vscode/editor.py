"""VS Code with the extension installed: code-server on loopback, seen through Chromium."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import TimeoutError as PlaywrightTimeout

PATIENCE = 180  # seconds for any one step; only a failing test waits that long
RETRY = 20
SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.autoClosingQuotes": "never",
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off", "strings": "off"},
    "editor.wordBasedSuggestions": "off",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "security.workspace.trust.banner": "never",
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.activityBar.location": "hidden",
    "workbench.colorTheme": "Light Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Editor:
    """A new user's editor. Its PATH is one folder, without plangate until that is installed."""

    def __init__(self, home: Path, page):
        self.home = home
        self.page = page
        self.password = secrets.token_hex()
        self.address = ""
        self.problems = page.locator(".markers-panel .monaco-list-row:has(.marker-message)")
        self.messages = page.locator(".notification-list-item")
        (home / "bin").mkdir(parents=True)
        (home / "data/User").mkdir(parents=True)
        (home / "data/User/settings.json").write_text(json.dumps(SETTINGS))
        for name in ("sh", "dirname"):  # for code-server's launcher
            (home / "bin" / name).symlink_to(shutil.which(name))

    def install_plangate(self) -> None:
        (self.home / "bin/plangate").symlink_to(Path(sys.executable).with_name("plangate"))

    @contextmanager
    def serving(self, vsix: Path):
        environment = {
            "HOME": str(self.home),
            "PATH": str(self.home / "bin"),
            "PASSWORD": self.password,
            "EXTENSIONS_GALLERY": "{}",
            "VSCODE_CLI": "1",  # or it would take PATH from a login shell
        }
        command = [
            shutil.which("code-server"),
            *("--user-data-dir", self.home / "data", "--extensions-dir", self.home / "extensions"),
            *("--disable-telemetry", "--disable-update-check", "--disable-proxy"),
        ]
        install = [*command, "--install-extension", vsix]
        subprocess.run(install, env=environment, check=True, timeout=PATIENCE)
        log = self.home / "server.log"
        with log.open("w") as output:
            serve = [*command, "--bind-addr", "127.0.0.1:0"]
            server = psutil.Popen(serve, env=environment, stdout=output, stderr=output)
        try:
            listening = re.compile(r"listening on (http://127\.0\.0\.1:\d+)/")
            self.until(lambda: listening.search(log.read_text()) or server.poll() is not None)
            assert server.poll() is None, log.read_text()
            self.address = listening.search(log.read_text())[1]
            yield self
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*server.children(recursive=True), server]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            server.wait()

    def until(self, condition) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"the editor stays at:\n{self.shown()}"
            self.page.wait_for_timeout(100)

    def shown(self) -> str:
        return self.page.locator("body").inner_text()

    def open_folder(self, folder: Path) -> None:
        self.page.request.post(f"{self.address}/login", form={"password": self.password})
        self.page.goto(f"{self.address}/?folder={folder}")
        self.page.locator(".explorer-folders-view .monaco-list-row").first.wait_for()

    def bring_up(self, wanted, action) -> None:
        """Acts again until it shows, since a busy editor closes a menu or has not filled it yet."""

        def is_shown() -> bool:
            with suppress(PlaywrightTimeout):
                action()
                wanted.wait_for(timeout=RETRY * 1000)
            return wanted.is_visible()

        self.until(is_shown)

    def pick(self, typed: str, label: str) -> None:
        """Chooses from the list at the top of the window."""
        box = self.page.locator(".quick-input-widget")

        def ask() -> None:
            # F1 leaves an open list as it is, however stale, and a dialog would swallow the key.
            self.page.keyboard.press("Escape")
            self.page.keyboard.press("F1")
            box.locator(".quick-input-box input").fill(typed, timeout=RETRY * 1000)

        self.bring_up(box.locator(".monaco-list-row.focused").get_by_text(label, exact=True), ask)
        self.page.keyboard.press("Enter")

    def save(self) -> None:
        unsaved = self.page.locator(".tab.dirty")
        unsaved.wait_for()
        self.page.keyboard.press("Control+S")
        unsaved.wait_for(state="detached")

    def command(self, title: str) -> None:
        self.pick(f">{title}", title)

    def open_file(self, file: Path) -> None:
        self.pick(str(file), file.name)
        self.page.locator(f".monaco-editor.focused[data-uri$='{file.name}']").wait_for()

    def show_problems(self) -> None:
        self.command("Problems: Focus on Problems View")

    def trust_the_folder(self) -> None:
        restricted = self.page.locator(".statusbar").get_by_text("Restricted Mode")
        trust = self.page.get_by_role("button", name="Trust", exact=True)
        self.bring_up(trust, lambda: restricted.click(timeout=RETRY * 1000))
        trust.click()

    def has_activated_plangate(self) -> bool:
        logs = self.home.glob("data/logs/*/exthost*/remoteexthost.log")
        return any("_doActivateExtension plangate.plangate" in log.read_text() for log in logs)

    def plangate_log(self) -> str:
        logs = self.home.glob("data/logs/*/exthost*/plangate.plangate/*.log")
        return "".join(log.read_text() for log in logs)

    def screenshot(self) -> None:
        if file := os.environ.get("PLANGATE_SCREENSHOT"):
            self.page.screenshot(path=file, clip={"x": 0, "y": 35, "width": 960, "height": 480})
