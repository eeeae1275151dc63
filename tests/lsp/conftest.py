"""Each test runs against two real servers, which live through all the tests as an editor's does."""

import os

import pytest_asyncio
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from tests.lsp.client import Editor
from tests.support import PLANGATE

# These need signals, a terminal, and editors that keep their settings under HOME.
collect_ignore = [] if os.name == "posix" else ["test_set_ups.py"]


def recording_client() -> LanguageClient:
    client = LanguageClient()
    client.published, client.registered = [], []

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def publish(params):
        client.published.append(params)
        client.diagnostics[params.uri] = params.diagnostics

    client.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: client.messages.append(params))
    client.feature(types.CLIENT_REGISTER_CAPABILITY)(
        lambda params: client.registered.extend(params.registrations)
    )
    return client


@pytest_lsp.fixture(
    config=ClientServerConfig([*PLANGATE, "lsp"], client_factory=recording_client),
    scope="session",
    params=["visual-studio-code", "neovim@v0.11"],
)
async def client(request, lsp: LanguageClient):
    """VS Code counts in UTF-16 and watches files. Neovim on Linux counts in UTF-8 and does not."""
    result = await lsp.initialize_session(
        types.InitializeParams(client_capabilities(request.param))
    )
    lsp.encoding = result.capabilities.position_encoding
    assert lsp.encoding == ("utf-8" if "neovim" in request.param else "utf-16")
    yield
    await lsp.shutdown_session()


@pytest_asyncio.fixture(loop_scope="session")
async def editor(client):
    editor = Editor(client)
    yield editor
    for file in list(editor.texts):
        editor.close(file)
    left, errors = await editor.shown(), client.messages.copy()
    for record in (client.diagnostics, client.published, client.messages):
        record.clear()
    assert (left, errors) == ({}, [])
