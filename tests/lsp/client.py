"""An editor's side of the protocol. Its column arithmetic shares no code with the server's."""

import asyncio
import re
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import LanguageClient

import plangate

CURSOR = "‸"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


def position(text: str, offset: int, encoding: str) -> types.Position:
    codec, width = _CODECS[encoding]
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // width)


def offset(text: str, at: types.Position, encoding: str) -> int:
    """Fails for a position inside a character or past the end of its line."""
    codec, width = _CODECS[encoding]
    parts = re.split(r"(\r\n|\r|\n)", text)
    line = parts[2 * at.line].encode(codec)
    assert at.character * width <= len(line)
    return len("".join(parts[: 2 * at.line]) + line[: at.character * width].decode(codec))


def applied(text: str, edits: list[types.TextEdit], encoding: str) -> str:
    for edit in reversed(edits):
        start, end = (offset(text, at, encoding) for at in (edit.range.start, edit.range.end))
        text = text[:start] + edit.new_text + text[end:]
    return text


class Editor:
    def __init__(self, client: LanguageClient):
        self.client = client
        self.encoding = client.encoding
        self.texts: dict[Path, str] = {}
        self.versions: dict[Path, int] = {}

    def text(self, file: Path) -> str:
        if file in self.texts:
            return self.texts[file]
        data = file.read_bytes()
        return data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig")

    def open(self, file: Path, text: str | None = None) -> None:
        self.texts[file], self.versions[file] = self.text(file) if text is None else text, 1
        item = types.TextDocumentItem(file.as_uri(), file.suffix[1:], 1, self.texts[file])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, file: Path, text: str) -> None:
        self.texts[file] = text
        self.versions[file] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[file], file.as_uri())
        whole = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [whole]))

    def replace(self, file: Path, old: str, new: str) -> None:
        assert old in self.texts[file]
        self.change(file, self.texts[file].replace(old, new))

    def save(self, file: Path) -> None:
        file.write_bytes(self.texts[file].encode())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(_named(file)))

    def close(self, file: Path) -> None:
        del self.texts[file]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(_named(file)))

    def tell_of(self, file: Path, change: types.FileChangeType) -> None:
        events = types.DidChangeWatchedFilesParams([types.FileEvent(file.as_uri(), change)])
        self.client.workspace_did_change_watched_files(events)

    async def shown(self) -> dict[Path, list[types.Diagnostic]]:
        """The server answers a request only after it has published what was due."""
        request = types.HoverParams(_named(Path("/none").absolute()), types.Position(0, 0))
        await self.client.text_document_hover_async(request)
        return {_file(uri): list(each) for uri, each in self.client.diagnostics.items() if each}

    async def rules(self) -> dict[str, list[str]]:
        return {file.name: [d.code for d in each] for file, each in (await self.shown()).items()}

    async def comes_to_show(self, rules: dict[str, list[str]]) -> None:
        async with asyncio.timeout(60):
            while await self.rules() != rules:
                await asyncio.sleep(0.05)

    async def findings(self) -> list[tuple]:
        return sorted(
            (file, d.code, d.severity.name.lower(), d.message.split("\n")[0], *self.span(file, d))
            for file, each in (await self.shown()).items()
            for d in each
        )

    def cold_findings(self, root: Path) -> list[tuple]:
        """What `plangate check --stage running` finds on disk, in the shape of `findings`."""
        found = []
        for each in plangate.check(root, stage="running").findings:
            path, line, column, end_line, end_column = each.location
            text = self.text(root / path)
            starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
            span = starts[line - 1] + column - 1, starts[end_line - 1] + end_column - 1
            found.append((root / path, each.rule, each.severity, each.message, *span))
        return sorted(found)

    def span(self, file: Path, holder) -> tuple[int, int]:
        ends = holder.range.start, holder.range.end
        return tuple(offset(self.text(file), at, self.encoding) for at in ends)

    def words(self, file: Path, holder) -> str:
        return self.text(file)[slice(*self.span(file, holder))]

    def at(self, file: Path, marked: str) -> tuple[types.TextDocumentIdentifier, types.Position]:
        """`marked` is a piece of the file's text with the cursor in it."""
        text = self.texts[file]
        spot = text.index(marked.replace(CURSOR, "")) + marked.index(CURSOR)
        return _named(file), position(text, spot, self.encoding)

    async def completions(self, file: Path, marked: str) -> dict[str, str]:
        """By label, in the order shown, the file's text after taking each one."""
        request = types.CompletionParams(*self.at(file, marked))
        items = await self.client.text_document_completion_async(request)
        return {
            item.label: applied(self.texts[file], [item.text_edit], self.encoding)
            for item in sorted(items, key=lambda item: item.sort_text)
        }

    async def definitions(self, file: Path, marked: str) -> list[tuple[Path, str]]:
        request = types.DefinitionParams(*self.at(file, marked))
        found = await self.client.text_document_definition_async(request) or []
        return [(_file(each.uri), self.words(_file(each.uri), each)) for each in found]

    async def actions(self, file: Path, marked: str, only=None) -> list[types.CodeAction]:
        document, at = self.at(file, marked)
        context = types.CodeActionContext([], only)
        request = types.CodeActionParams(document, types.Range(at, at), context)
        return list(await self.client.text_document_code_action_async(request))

    async def take(self, action: types.CodeAction) -> dict[Path, list[types.TextEdit]]:
        """Opens the files that it touches, and leaves them unsaved."""
        edit = action.edit or (await self.client.code_action_resolve_async(action)).edit
        edits = {_file(uri): each for uri, each in (edit.changes or {}).items()}
        for change in edit.document_changes or ():
            file = _file(change.text_document.uri)
            assert change.text_document.version == self.versions.get(file)
            edits[file] = change.edits
        for file, each in edits.items():
            if file not in self.texts:
                self.open(file)
            self.change(file, applied(self.texts[file], each, self.encoding))
        return edits


def _named(file: Path) -> types.TextDocumentIdentifier:
    return types.TextDocumentIdentifier(file.as_uri())


def _file(uri: str) -> Path:
    """pygls puts a drive's letter in lower case, and the file would then get a second URI."""
    path = to_fs_path(uri)
    return Path(path[0].upper() + path[1:])
