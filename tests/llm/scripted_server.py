"""A chat completions server on loopback that plays a script. It is the only thing in these tests that is not real."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from autotest.llm.settings import ModelSettings

KEY = "scripted-key-0123456789"


@dataclass
class Answer:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    drips: bool = False  # blank lines, and never an end
    hangs_up: bool = False


def says(content, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return Answer({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


def calls(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return says(None, "tool_calls", tool_calls=[{"id": "c1", "type": "function", "function": function}])


def refuses(status, message, **headers):
    return Answer({"error": {"message": message}}, status, {k.replace("_", "-"): v for k, v in headers.items()})


class ScriptedServer:
    """Answers come from `script` in order; one that is a function is called with the request's body."""

    def __init__(self):
        self.script = []
        self.requests = []
        self.headers = []
        self.paths = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.flags = ["--llm-url", self.url, "--allow-insecure-llm-url", "--llm-key", KEY, "--no-llm-cache"]

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._http.shutdown()
        self._http.server_close()

    def settings(self, **changes):
        return ModelSettings(**{"url": self.url, "key": KEY, "secrets": (KEY,), "use_cache": False, **changes})

    def prompt(self, number):
        return "\n".join(message["content"] for message in self.requests[number]["messages"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        owner = self.server.owner
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        owner.requests.append(request)
        owner.headers.append(dict(self.headers))
        owner.paths.append(self.path)
        answer = owner.script.pop(0) if owner.script else refuses(400, "The script is over.")
        answer = answer(request) if callable(answer) else answer
        if answer.hangs_up:
            return
        self.send_response(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.end_headers()
        try:
            while answer.drips:
                self.wfile.write(b"\n")
                time.sleep(0.02)
            self.wfile.write((answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode())
        except ConnectionError:
            pass

    def log_message(self, *arguments):
        pass
