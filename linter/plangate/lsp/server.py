"""The handlers of the protocol's messages."""

import asyncio
import gc
import logging
import os
import signal
import time

from lsprotocol import types
from pygls.exceptions import PyglsError
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from plangate import __version__, formats
from plangate.lsp import actions, dependencies
from plangate.lsp.buffer import Buffer
from plangate.lsp.open_files import OpenFiles
from plangate.project import config

# Long enough to read the next waiting message, so a backlog of keystrokes costs one check.
_PAUSE = 0.003
# Not every editor watches files, and none watches all that a plan can name.
_POLL = 1.0  # seconds between looks at the disk


class Server(LanguageServer):
    def __init__(self) -> None:
        # Ask for whole texts: for partial ones, pygls splits lines differently from the protocol.
        super().__init__("plangate", __version__, types.TextDocumentSyncKind.Full)
        self.files = OpenFiles(self.text_document_publish_diagnostics)
        self.was_shut_down = False
        self._timer: asyncio.TimerHandle | None = None
        self._checked_at = 0.0

    def check_soon(self) -> None:
        """Checks at once, or after a pause if messages are arriving faster than checks finish."""
        if self._timer:
            self._timer.cancel()
        is_backlog = self._timer or time.monotonic() - self._checked_at < _PAUSE
        delay = _PAUSE if is_backlog else 0
        self._timer = asyncio.get_running_loop().call_later(delay, self._check)

    def poll(self) -> None:
        asyncio.get_running_loop().call_later(_POLL, self.poll)
        if self.files.poll():
            self.check_soon()

    def supports(self, capability: str) -> object:
        found: object = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    @property
    def versioned(self) -> bool:
        return bool(self.supports("workspace.workspace_edit.document_changes"))

    def _check(self) -> None:
        self._timer = None
        try:
            if not self.was_shut_down:
                self.files.check_changed()
        except Exception as error:  # pygls reports only what a message's handler raises
            self.report_server_error(error, PyglsError)
        self._checked_at = time.monotonic()


server = Server()


def serve() -> int:
    """Serves until the editor leaves. As the protocol asks, returns 1 if it sent no shutdown."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # else pygls would wait for one more line
    logging.disable()  # pygls tells the editor of each error, and would add a traceback
    gc.freeze()
    server.start_io()
    return 0 if server.was_shut_down else 1


@server.feature(types.INITIALIZED)
def _initialized(ls: Server, params: types.InitializedParams) -> None:
    ls.files.encoding = ls.workspace.position_encoding or "utf-16"
    ls.poll()
    if ls.supports("workspace.did_change_watched_files.dynamic_registration"):
        markers = [config.PATH, *formats.markers()]
        globs = [f"**/{marker}{below}" for marker in markers for below in ("", "/**")]
        watchers = [types.FileSystemWatcher(glob) for glob in globs]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        watch = types.Registration("plans", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([watch]))


@server.feature(types.SHUTDOWN)
def _shutdown(ls: Server, params: None) -> None:
    ls.was_shut_down = True


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if file := to_fs_path(document.uri):
        ls.files.close(document.uri)
        file = os.path.abspath(file)
        ls.files.touch(Buffer(document.uri, file, document.text, document.version))
        ls.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    buffer = ls.files.buffers.get(params.text_document.uri)
    if buffer and params.content_changes:
        buffer.changed(params.content_changes[-1].text, params.text_document.version)
        ls.files.touch(buffer)
        ls.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    if buffer := ls.files.buffers.get(params.text_document.uri):
        ls.files.close(buffer.uri)  # its first save can make a new project of its folder
        buffer.saved()
        ls.files.touch(buffer)
        ls.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.files.close(params.text_document.uri)
    ls.check_soon()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _disk_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    ls.files.disk_changed()
    ls.check_soon()


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(
        [types.CodeActionKind.QuickFix, actions.FIX_ALL], resolve_provider=True
    ),
)
def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    ls.files.poll()  # an edit to a closed file must fit what is on disk now
    current = ls.files.current(params.text_document.uri)
    if not current:
        return []
    found: list[types.CodeAction] = []
    if _is_wanted("quickfix", params.context):
        found += actions.quick_fixes(*current, params.range, ls.versioned)
    if _is_wanted(actions.FIX_ALL, params.context):
        later = ls.supports("text_document.code_action.resolve_support.properties")
        is_lazy = isinstance(later, list | tuple) and "edit" in later
        found += [each if is_lazy else _resolve(ls, each) for each in actions.fix_all(*current)]
    return found


def _is_wanted(kind: str, context: types.CodeActionContext) -> bool:
    return not context.only or any(f"{kind}.".startswith(each + ".") for each in context.only)


@server.feature(types.CODE_ACTION_RESOLVE)
def _resolve(ls: Server, action: types.CodeAction) -> types.CodeAction:
    ls.files.poll()
    current = ls.files.current(str(action.data))
    if current and action.kind == actions.FIX_ALL:
        action.edit = actions.fix_all_edit(*current, ls.versioned)
    return action


@server.feature(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=['"', "["])
)
def _complete(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    current = ls.files.current(params.text_document.uri)
    return dependencies.completions(*current, params.position) if current else []


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _define(ls: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    current = ls.files.current(params.text_document.uri)
    return dependencies.definitions(*current, params.position) if current else None


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    current = ls.files.current(params.text_document.uri)
    return dependencies.hover(*current, params.position) if current else None
