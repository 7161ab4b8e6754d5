"""A small editor that speaks the real protocol to `autotest lsp`, for the benchmark and the protocol tests."""

import itertools
import json
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pygls.uris import to_fs_path

Json = Any
Found = TypeVar("Found")
IGNORE = object()


class Refused(Exception):
    """The server answered a request with an error."""


class Editor:
    """Keeps buffers as an editor does: the server's edits change them, and only `save` writes them."""

    def __init__(
        self,
        folders: Sequence[Path],
        options: Mapping[str, Json] | None = None,
        encoding: str = "utf-16",
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-m", "autotest", "lsp"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **(env or {})},
        )
        self.buffers: dict[Path, str] = {}
        self.versions: dict[Path, int] = {}
        self.diagnostics: dict[Path, Json] = {}  # the last publication for each file
        self.received: list[tuple[str, Json]] = []  # everything else that the server sent unasked
        self.choose: Callable[[list[Json]], Json] = lambda actions: None  # answers a question, unless it gives IGNORE
        self.saves_when_asked = False  # as our own clients do
        self.patience_seconds = 180.0
        self._codec, self._width = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}[encoding]
        self._ids = itertools.count(1)
        self._answers: dict[int, Json] = {}
        self._news = threading.Condition()
        self._sending = threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "window": {"workDoneProgress": True, "showDocument": {"support": True}},
            "workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True}},
        }
        self.capabilities = self.request(
            "initialize",
            processId=os.getpid(),
            rootUri=None,
            capabilities=capabilities,
            workspaceFolders=[{"uri": folder.as_uri(), "name": folder.name} for folder in folders],
            initializationOptions={"notifications": True, **(options or {})},
        )["capabilities"]
        self.notify("initialized")

    def __enter__(self) -> "Editor":
        return self

    def __exit__(self, *error: object) -> None:
        try:
            if self.process.poll() is None:
                self.request("shutdown")
                self.notify("exit")
                self.process.wait(30)
        finally:
            self.process.kill()

    def notify(self, method: str, **params: Json) -> None:
        self._send({"method": method, "params": params or (None if method == "exit" else {})})

    def start(self, method: str, **params: Json) -> int:
        number = next(self._ids)
        self._send({"id": number, "method": method, "params": None if method == "shutdown" else params})
        return number

    def answer(self, number: int) -> Json:
        self.until(lambda: number in self._answers)
        answer = self._answers.pop(number)
        if "error" in answer:
            raise Refused(answer["error"]["message"])
        return answer["result"]

    def request(self, method: str, **params: Json) -> Json:
        return self.answer(self.start(method, **params))

    def execute(self, command: str, *arguments: Json) -> Json:
        return self.request("workspace/executeCommand", command=command, arguments=list(arguments))

    def until(self, condition: Callable[[], Found | None]) -> Found:
        """The first true value of `condition`, which is tried whenever the server has said something."""
        deadline = time.monotonic() + self.patience_seconds
        with self._news:
            while not (found := condition()):
                if time.monotonic() > deadline or self.process.poll() is not None:
                    raise TimeoutError(f"The server never got there. It last said: {self.received[-8:]}")
                self._news.wait(1)
        return found

    def sent(self, method: str) -> list[Json]:
        return [params for name, params in self.received if name == method]

    def status(self) -> Json:
        return next((params for name, params in reversed(self.received) if name == "autotest/status"), {})

    def until_idle(self) -> None:
        self.request("autotest/controllers")  # everything sent so far has been seen by then
        self.until(lambda: self.status().get("work") == [])

    def open(self, path: Path, text: str | None = None) -> None:
        self.buffers[path] = path.read_bytes().decode("utf-8-sig", "replace") if text is None else text
        self.versions[path] = 1
        document = {"uri": path.as_uri(), "languageId": "java", "version": 1, "text": self.buffers[path]}
        self.notify("textDocument/didOpen", textDocument=document)

    def close(self, path: Path) -> None:
        del self.buffers[path]
        self.diagnostics.pop(path, None)
        self.notify("textDocument/didClose", textDocument={"uri": path.as_uri()})

    def save(self, path: Path) -> None:
        path.write_bytes(self.buffers[path].encode())
        self.notify("textDocument/didSave", textDocument={"uri": path.as_uri()})

    def replace(self, path: Path, old: str, new: str) -> None:
        start = self.buffers[path].index(old)
        self._change(path, start, start + len(old), new)

    def insert(self, path: Path, offset: int, new: str) -> None:
        self._change(path, offset, offset, new)

    def at(self, path: Path, text: str) -> Json:
        """Where `text` begins in the buffer."""
        return self._position(self.buffers[path], self.buffers[path].index(text))

    def ask_at(self, method: str, path: Path, text: str, **more: Json) -> Json:
        return self.request(method, textDocument={"uri": path.as_uri()}, position=self.at(path, text), **more)

    def code_actions(self, path: Path, position: Json) -> list[Json]:
        document, cursor = {"uri": path.as_uri()}, {"start": position, "end": position}
        actions = self.request(
            "textDocument/codeAction", textDocument=document, range=cursor, context={"diagnostics": []}
        )
        return list(actions or ())

    def run(self, action: Json) -> Json:
        return self.execute(action["command"]["command"], *action["command"]["arguments"])

    def settled(self, path: Path) -> list[Json]:
        """The diagnostics of the buffer as it is now."""
        self.until(lambda: self.diagnostics.get(path, {}).get("version") == self.versions[path])
        return list(self.diagnostics[path]["diagnostics"])

    def _change(self, path: Path, start: int, end: int, new: str) -> None:
        text = self.buffers[path]
        span = {"start": self._position(text, start), "end": self._position(text, end)}
        self.buffers[path] = text[:start] + new + text[end:]
        self.versions[path] += 1
        document = {"uri": path.as_uri(), "version": self.versions[path]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"range": span, "text": new}])

    def _position(self, text: str, offset: int) -> Json:
        column = text[text.rfind("\n", 0, offset) + 1 : offset]
        return {"line": text.count("\n", 0, offset), "character": len(column.encode(self._codec)) // self._width}

    def _offset(self, text: str, position: Json) -> int:
        start: int = [0, *(found.end() for found in re.finditer("\n", text))][position["line"]]
        return start + len(text[start:].encode(self._codec)[: position["character"] * self._width].decode(self._codec))

    def _apply(self, changes: list[Json]) -> bool:
        for change in changes:
            path = path_of(change.get("uri") or change["textDocument"]["uri"])
            if change.get("kind") == "create":
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch()
                continue
            if change.get("kind") == "delete":
                if path in self.buffers:
                    self.close(path)
                path.unlink(missing_ok=True)
                continue
            if path not in self.buffers:
                self.open(path)
            if change["textDocument"].get("version") not in (None, self.versions[path]):
                return False
            for edit in change["edits"]:
                start, end = (self._offset(self.buffers[path], edit["range"][side]) for side in ("start", "end"))
                self._change(path, start, end, edit["newText"])
        return True

    def _send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        assert self.process.stdin
        with self._sending:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def _read(self) -> None:
        assert self.process.stdout
        length = 0
        for header in self.process.stdout:
            if header.startswith(b"Content-Length"):
                length = int(header.split(b":")[1])
            elif not header.strip():
                message = json.loads(self.process.stdout.read(length))
                with self._news:
                    self._handle(message)
                    self._news.notify_all()

    def _handle(self, message: Json) -> None:
        method, params, result = message.get("method"), message.get("params"), None
        if method is None:
            self._answers[message["id"]] = message
            return
        if method == "textDocument/publishDiagnostics":
            self.diagnostics[path_of(params["uri"])] = params
            return
        self.received.append((method, params))
        if method == "workspace/applyEdit":
            result = {"applied": self._apply(params["edit"]["documentChanges"])}
        elif method == "window/showDocument":
            result = {"success": True}
        elif method == "window/showMessageRequest":
            result = self.choose(params["actions"])
        elif method == "autotest/save" and self.saves_when_asked:
            for uri in params["uris"]:
                self.save(path_of(uri))
        if "id" in message and result is not IGNORE:
            self._send({"id": message["id"], "result": result})


def path_of(uri: str) -> Path:
    return Path(to_fs_path(uri) or uri)
