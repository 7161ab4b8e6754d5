"""The protocol's methods, each handed to the part that does the work."""

import logging
import os
import signal
import sys
from collections.abc import Callable, Generator
from typing import Any, NoReturn, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.json_rpc import RPCMessage
from pygls.protocol.language_server import lsp_method

from autotest import __version__
from autotest.lsp import actions, navigation, overview
from autotest.lsp.commands import Commands
from autotest.lsp.editor import Editor
from autotest.lsp.hover import hover
from autotest.lsp.open_folders import WATCHERS, OpenFolders
from autotest.workspace.editor.jobs import in_thread
from autotest.workspace.editor.snapshot import ProjectSnapshot

Answer = TypeVar("Answer")


class _Protocol(LanguageServerProtocol):
    """Overrides three habits of pygls."""

    def handle_message(self, message: RPCMessage) -> None:
        """pygls would keep the future of every notification and command, which is one for each keystroke."""
        self._request_futures = {key: future for key, future in self._request_futures.items() if not future.done()}
        super().handle_message(message)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Generator[Any, Any, None]:
        """We apply changes ourselves, since pygls would break lines at form feeds and U+2028."""
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None

    @lsp_method(types.EXIT)
    def lsp_exit(self, *args: Any) -> NoReturn:
        """Exits at once. pygls would close the output first, and every job that then ends would fail to say so."""
        os._exit(0 if self._shutdown else 1)


def serve() -> NoReturn:
    """Serves one editor on standard input and output, until it leaves."""
    # Whatever else prints must not end up in the protocol.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.basicConfig(level=logging.ERROR)
    # The server holds nothing that needs saving, and its child processes die with it.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    # A message passes between threads several times, and each pass would wait 5 ms for a running search.
    sys.setswitchinterval(0.0005)

    server = LanguageServer("spring-autotest", __version__, protocol_cls=_Protocol)
    folders = OpenFolders(Editor(server))
    commands = Commands(folders)
    _serve_lifecycle(server, folders, commands)
    _serve_documents(server, folders, commands)
    _serve_questions(server, folders)
    _serve_commands(server, folders, commands)
    server.start_io(stdout=output)
    os._exit(0)


def _serve_lifecycle(server: LanguageServer, folders: OpenFolders, commands: Commands) -> None:
    editor = folders.editor
    options: dict[str, Any] = {}

    def folder_uris() -> list[str]:
        return [folder.uri for folder in server.workspace.folders.values()]

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        options.update(params.initialization_options if isinstance(params.initialization_options, dict) else {})
        if options.get("trusted") is not None:
            editor.is_trusted = options["trusted"] is True
        editor.wants_notifications = options.get("notifications") is True

    @server.feature(types.INITIALIZED)
    async def initialized(params: types.InitializedParams) -> None:
        folders.configure(options.get("settings"))
        await folders.set_folders(folder_uris() or [server.workspace.root_uri or ""])
        if editor.watches_files:
            watched = types.DidChangeWatchedFilesRegistrationOptions(watchers=WATCHERS)
            watching = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watched)
            await server.client_register_capability_async(types.RegistrationParams(registrations=[watching]))

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    async def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        await folders.set_folders(folder_uris())

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def configured(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and "autotest" in params.settings:
            folders.configure(params.settings["autotest"])
            commands.settings_changed()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(params: types.DidChangeWatchedFilesParams) -> None:
        folders.disk_changed(change.uri for change in params.changes)


def _serve_documents(server: LanguageServer, folders: OpenFolders, commands: Commands) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        folders.open(params.text_document)
        if not folders.editor.watches_files:
            folders.disk_changed([params.text_document.uri])
        folders.editor.spawn(commands.warm_up(params.text_document.uri), is_quiet=True)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        folders.change(params)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        folders.saved(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        folders.close(params.text_document.uri)


def _serve_questions(server: LanguageServer, folders: OpenFolders) -> None:
    async def about_file(
        document: types.TextDocumentIdentifier, answer: Callable[[ProjectSnapshot, str], Answer]
    ) -> Answer | None:
        file = await folders.locate(document.uri)
        return answer(file.project.snapshot(), file.name) if file else None

    async def about_all_projects(answer: Callable[[ProjectSnapshot], list[Answer]]) -> list[Answer]:
        snapshots = await folders.snapshots()
        return await in_thread(lambda: [each for snapshot in snapshots.values() for each in answer(snapshot)])

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction] | None:
        kinds = params.context.only
        wants_quick_fixes = not kinds or types.CodeActionKind.QuickFix in kinds
        if folders.editor.is_trusted is False or not wants_quick_fixes:
            return None
        line = params.range.start.line + 1
        file = await folders.locate(params.text_document.uri)
        if file is None:
            return None
        snapshot = file.project.snapshot()
        # The first answer follows every call of the project, which must not hold up typing.
        return await in_thread(lambda: actions.code_actions(snapshot, file.name, line))

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lenses(params: types.CodeLensParams) -> list[types.CodeLens] | None:
        if not folders.editor.settings.code_lens:
            return None
        return await about_file(params.text_document, actions.code_lenses)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hovered(params: types.HoverParams) -> types.Hover | None:
        return await about_file(
            params.text_document, lambda snapshot, file: hover(snapshot, file, params.position.line + 1)
        )

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definitions(params: types.DefinitionParams) -> list[types.Location] | None:
        return await about_file(
            params.text_document, lambda snapshot, file: navigation.definitions(snapshot, file, params.position)
        )

    @server.feature(types.WORKSPACE_SYMBOL)
    async def symbols(params: types.WorkspaceSymbolParams) -> list[types.WorkspaceSymbol]:
        return await about_all_projects(lambda snapshot: navigation.symbols(snapshot, params.query))

    @server.feature("autotest/controllers")
    async def controllers(params: Any) -> list[overview.Json]:
        return await about_all_projects(overview.controllers)

    @server.feature("autotest/coverage")
    async def coverage(params: Any) -> list[overview.Json]:
        return await about_all_projects(overview.coverage)


def _serve_commands(server: LanguageServer, folders: OpenFolders, commands: Commands) -> None:
    # Not `object`: pygls passes the server to any first parameter whose type fits it.
    def register(name: str) -> None:
        @server.command(name)
        async def execute(*arguments: Any) -> object:
            return await commands.execute(name, arguments[0] if arguments else {})

    for name in commands.names:
        register(name)

    @server.feature("autotest/runTests")
    async def run_tests(params: Any) -> list[overview.Json]:
        return await commands.run_listed_tests(list(params.ids), with_coverage=bool(params.coverage))

    @server.feature("autotest/report")
    async def report(params: Any) -> overview.Json | None:
        return await commands.report(getattr(params, "uri", ""))

    @server.feature(types.WINDOW_WORK_DONE_PROGRESS_CANCEL)
    def progress_cancelled(params: types.WorkDoneProgressCancelParams) -> None:
        folders.editor.progress.cancel(params.token)
