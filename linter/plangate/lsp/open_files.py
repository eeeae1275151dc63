"""What is open, what needs checking again, and what the editor has been told."""

import gc
from collections.abc import Callable
from contextlib import suppress

from lsprotocol import types

from plangate.engine import discover
from plangate.lsp.buffer import Buffer
from plangate.lsp.diagnostics import FileDiagnostics, by_file
from plangate.lsp.project_check import ProjectCheck
from plangate.project.files import Files

Publish = Callable[[types.PublishDiagnosticsParams], None]


class OpenFiles:
    def __init__(self, publish: Publish) -> None:
        self.encoding = "utf-16"
        self.buffers: dict[str, Buffer] = {}  # by URI, with the most recently edited last
        self._publish = publish
        self._touched: set[str] = set()
        # The rest is by project root.
        self._stale: set[str] = set()
        self._checks: dict[str, ProjectCheck] = {}
        self._stamps: dict[str, dict[str, object]] = {}
        self._shown: dict[str, dict[str, object]] = {}

    def touch(self, buffer: Buffer) -> None:
        self.buffers.pop(buffer.uri, None)
        self.buffers[buffer.uri] = buffer
        self._touched.add(buffer.uri)

    def close(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            self._touched.discard(uri)
            self._stale.add(buffer.root)

    def disk_changed(self) -> None:
        self._stale.update(self._checks)

    def poll(self) -> bool:
        """Whether a check is due. Stamps are taken before that check, so no change is missed."""
        for root, check in self._checks.items():
            known, stamps = self._stamps.setdefault(root, {}), check.stamps()
            if not stamps.items() <= known.items():
                known |= stamps
                self._stale.add(root)
        return bool(self._stale)

    def current(self, uri: str) -> tuple[ProjectCheck, str] | None:
        """The up-to-date check that an open file of a plan is part of, and the file's path."""
        self.check_changed()
        buffer = self.buffers.get(uri)
        check = buffer and self._checks.get(buffer.root)
        if buffer and check and buffer.path in check.members:
            return (check, buffer.path) if check.buffers.get(buffer.path) is buffer else None
        return None

    def check_changed(self) -> None:
        """Checks each project that has changed, and tells the editor."""
        touched, self._touched = [self.buffers[uri] for uri in self._touched], set()
        roots, self._stale = self._stale, set()
        roots.update(buffer.root for buffer in touched if self._needs_check(buffer))
        gc.disable()  # garbage can wait until the editor has its answer
        try:
            for root in roots:
                self._refresh(root, touched)
        finally:
            gc.enable()
        if roots:
            gc.collect()  # or else many checks' garbage piles up, and one keystroke pays for it all

    def _needs_check(self, buffer: Buffer) -> bool:
        """Whether an edit needs a check. Typing in a file that is in no plan does not."""
        check = self._checks.get(buffer.root)
        if not check or buffer.path in check.members:
            return True
        with suppress(OSError):
            found = discover.find(Files(buffer.root, {buffer.path: buffer.text}), [buffer.path])
            return bool(buffer.affected_plans([path for path, _ in found]))
        return True

    def _refresh(self, root: str, touched: list[Buffer]) -> None:
        buffers = [buffer for buffer in self.buffers.values() if buffer.root == root]
        if not buffers:
            self._show(root, {}, [])
            for table in (self._checks, self._stamps, self._shown):
                table.pop(root, None)
            return
        check = ProjectCheck(buffers, self.encoding)
        answered = [b.uri for b in touched if b.root == root and b.path in check.members]
        self._show(root, by_file(check), answered)
        self._checks[root] = check  # last, since freeing the old one takes time

    def _show(self, root: str, files: dict[str, FileDiagnostics], answered: list[str]) -> None:
        """Publishes changed diagnostics, and those of the `answered` URIs even if unchanged.

        Clearing comes first, since two URIs may be one file.
        """
        before = self._shown.get(root, {})
        self._shown[root] = {uri: file.basis for uri, file in files.items()}
        cleared = [uri for uri in before if uri not in files]
        changed = [uri for uri, file in files.items() if file.basis != before.get(uri)]
        for uri in dict.fromkeys(cleared + answered + changed):
            found = files[uri].build() if uri in files else []
            version = self.buffers[uri].version if uri in self.buffers else None
            self._publish(types.PublishDiagnosticsParams(uri, found, version))
